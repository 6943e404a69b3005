#!/usr/bin/env bash
# Usage: licenses.sh DIR. Copies into DIR the licences of all that is linked into the tools, which must go with them.
set -euo pipefail
go=${GO:-go}
out=$1
mkdir -p "$out"

# Go's own licence is that of x/sys. Not every package of Go has the file.
install -m 644 "$("$go" list -m -f '{{.Dir}}' golang.org/x/sys)/LICENSE" "$out/go.txt"
# Go Mono is embedded for pictures, and has a licence apart from its module's.
install -m 644 "$("$go" list -m -f '{{.Dir}}' golang.org/x/image)/font/gofont/ttfs/README" "$out/go-fonts.txt"

modules='{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}'
"$go" list -deps -f "$modules" ./cmd/... | sort -u | while read -r module dir; do
	files=$(compgen -G "$dir/LICENSE*" || compgen -G "$dir/COPYING*") || {
		echo "licenses.sh: $module has no licence file" >&2
		exit 1
	}
	while read -r file; do
		install -m 644 "$file" "$out/${module//\//_}-${file##*/}"
	done <<<"$files"
done
