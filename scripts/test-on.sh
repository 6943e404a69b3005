#!/usr/bin/env bash
# Runs the end-to-end tests on a system that shows less than Linux does.
#
#   scripts/test-on.sh gvisor [TEST FLAG...]   needs Debian's runsc, and root
#   scripts/test-on.sh qemu [TEST FLAG...]     needs Debian's qemu-user, and Linux 6.7 or later
set -euo pipefail
cd "$(dirname "$0")/.."
system=${1:-}
case $system in
gvisor) ;;
qemu) export GOARCH=arm64 ;;
*) echo "usage: $0 gvisor|qemu [TEST FLAG...]" >&2 && exit 2 ;;
esac
shift

# Everything is built out here, where the compiler is fast.
built=$(mktemp -d "$PWD/.test-on.XXXXXX")
trap 'rm -rf "$built"' EXIT
export CGO_ENABLED=0 TEST_TOOLS_DIR=$built/bin TEST_SYSTEM=$system
go build -buildvcs=false -o "$TEST_TOOLS_DIR/" ./cmd/...
go test -c -o "$built/e2e" ./internal/e2e
cd internal/e2e

# The inner shell lists what was skipped, and why.
# shellcheck disable=SC2016
run='export TEST_SKIP_LOG=$(mktemp); "$@"; status=$?; sort -u "$TEST_SKIP_LOG"; rm "$TEST_SKIP_LOG"; exit $status'
tests=(sh -c "$run" sh "$built/e2e" -test.timeout 30m "$@")

if [[ $system == gvisor ]]; then
	# runsc writes from the start of a file that it is given, so it gets a pipe.
	runsc --network=none --ignore-cgroups "do" "${tests[@]}" 2>&1 </dev/null | cat
else
	# The tools start each other, so the kernel must hand them to qemu. It does so only in this namespace.
	unshare --map-root-user --mount sh -ec '
		mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
		cat /usr/lib/binfmt.d/qemu-aarch64.conf >/proc/sys/fs/binfmt_misc/register
		exec "$@"' sh "${tests[@]}"
fi
