package action

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/format/golden"
	"terminal-capture/internal/format/picture"
	"terminal-capture/internal/format/render"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/wait"
	"terminal-capture/internal/vt/screen"
)

// maxGolden exceeds the size of a golden file for the largest screen, with a style on every cell.
const maxGolden = 64 << 20

// An Unmet error is a check that failed because of the program's behaviour.
type Unmet struct{ Reason string }

func (u *Unmet) Error() string { return u.Reason }

// A Mismatch is the failure of a wait for a golden screen.
type Mismatch struct {
	Err error // the error that ended the wait
	// Diff names the first difference, and is a patch from the file to the last screen. It is "" if it might show a secret.
	Diff string
}

func (m *Mismatch) Error() string { return m.Err.Error() }
func (m *Mismatch) Unwrap() error { return m.Err }

var errShowsSecret = &Unmet{Reason: "nothing was written, because the screen may show a part of a secret"}

var errEmptySelection = &Unmet{
	Reason: "the selectors leave nothing to compare; correct them, or test that text is absent with --wait-gone",
}

// A screenFile is a golden file or a screenshot that a step names.
type screenFile struct {
	name string // as it was given
	path string // valid in the process that runs the step
}

func fileOf(a Action) (screenFile, error) {
	if len(a.Text) == 0 {
		return screenFile{}, errors.New("the step needs a file name")
	}
	if a.Value == nil {
		return screenFile{name: string(a.Text), path: string(a.Text)}, nil
	}
	return screenFile{name: string(a.Text), path: string(a.Value)}, nil
}

// format returns the format for the file's extension, or "".
func (f screenFile) format() string { return shotFormats[strings.ToLower(filepath.Ext(f.name))] }

func (f screenFile) read() ([]byte, error) {
	file, err := os.Open(f.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxGolden+1))
	if len(content) > maxGolden {
		return nil, fmt.Errorf("the file is over the limit of %d MiB", maxGolden>>20)
	}
	return content, err
}

func (f screenFile) write(content []byte) error {
	if err := cli.Replace(f.path, content); err != nil {
		return fmt.Errorf("cannot write %s: %w", f.name, cli.Cause(err))
	}
	return nil
}

// check waits until the screen matches a golden file. With Runner.Update, it writes the file instead.
func check(a Action) (runFunc, error) {
	file, err := fileOf(a)
	if err != nil {
		return nil, err
	}
	if format := file.format(); format != "" && format != "text" && format != "marked" {
		return nil, errors.New("a golden file holds text, with styles if its name ends in .marked; to write a picture, use --shot")
	}
	return func(ctx context.Context, r *Runner) error {
		comparison := golden.For(file.name, r.Masks, r.where, live.Get(r.Terminal, live.Screen.Size))
		r.where = nil
		if r.Update {
			return r.update(ctx, file, comparison)
		}
		return r.compare(ctx, file, comparison)
	}, nil
}

// keyBy returns a function that gives a screen's comparison key. Secrets are masked first, as they are in a golden file.
func (r *Runner) keyBy(comparison golden.Comparison) func(screen.Screen) string {
	return func(shown screen.Screen) string {
		masked, _ := r.Terminal.Masked(shown)
		return comparison.Key(comparison.Text(masked))
	}
}

func (r *Runner) compare(ctx context.Context, file screenFile, comparison golden.Comparison) error {
	content, err := file.read()
	if errors.Is(err, fs.ErrNotExist) {
		return &Unmet{Reason: "there is no such file; to create it, add --update to ptycap or ptyctl do"}
	}
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", file.name, cli.Cause(err))
	}
	stored, err := comparison.Decode(content)
	if err != nil {
		return fmt.Errorf("%s: %w", file.name, err)
	}
	comparison.HasCursor = comparison.HasCursor && comparison.StoresCursor(stored)
	if comparison.SelectsNothing(stored) {
		return errEmptySelection
	}
	want := comparison.Key(stored)
	shown, err := wait.Screen(ctx, r.Terminal, wait.Query{Key: r.keyBy(comparison), Want: &want})
	if err == nil {
		return nil
	}
	mismatch := &Mismatch{Err: err}
	if masked, isSafe := r.Terminal.Masked(shown); isSafe {
		mismatch.Diff = comparison.Diff(file.name, content, comparison.Text(masked))
	}
	return mismatch
}

// update writes the screen to a golden file, unless the file already matches.
func (r *Runner) update(ctx context.Context, file screenFile, comparison golden.Comparison) error {
	shown, err := wait.Screen(ctx, r.Terminal, wait.Query{Key: r.keyBy(comparison), ForUpdate: true})
	if err != nil {
		return err
	}
	masked, isSafe := r.Terminal.Masked(shown)
	if !isSafe {
		return errShowsSecret
	}
	text := comparison.Text(masked)
	if comparison.SelectsNothing(text) {
		return errEmptySelection
	}
	key := comparison.Key(text)
	if earlier, isThere := r.updated[file.path]; isThere && earlier != key {
		return &Unmet{Reason: "an earlier step has stored a different screen in this file; give each screen a file of its own"}
	}
	if r.updated == nil {
		r.updated = map[string]string{}
	}
	r.updated[file.path] = key
	content, readErr := file.read()
	stored, decodeErr := comparison.Decode(content)
	isStored := readErr == nil && decodeErr == nil
	if isStored && comparison.Key(stored) == key {
		return nil
	}
	if isStored && comparison.HasTextOutsideRegion(stored) {
		return &Unmet{Reason: "the file has text outside the region of --where, which would be lost; delete the file, or name another"}
	}
	if err := file.write([]byte(text)); err != nil {
		return err
	}
	r.notice(file.name + " has been updated")
	return r.noteFailure(nil)
}

// shotFormats maps file extensions to formats.
var shotFormats = map[string]string{
	".txt": "text", ".marked": "marked", ".ansi": "ansi", ".json": "json", ".html": "html", ".svg": "svg", ".png": "png",
}

// shot writes the screen to a file.
func shot(a Action) (runFunc, error) {
	file, err := fileOf(a)
	if err != nil {
		return nil, err
	}
	format := file.format()
	if format == "" {
		return nil, fmt.Errorf("the name must end in one of %s", strings.Join(slices.Sorted(maps.Keys(shotFormats)), ", "))
	}
	return func(ctx context.Context, r *Runner) error {
		shown, err := r.settledScreen(ctx)
		if err != nil && !errors.Is(err, live.ErrEnded) { // the screen of a program that has crashed is written too
			return err
		}
		return r.writeShot(file, format, shown)
	}, nil
}

// settledScreen returns the screen once the program has reacted to the last input.
func (r *Runner) settledScreen(ctx context.Context) (screen.Screen, error) {
	return wait.Screen(ctx, r.Terminal, wait.Query{Key: r.appearance})
}

// appearance returns the comparison key of a screen's text, styles and cursor, without the ignored parts.
func (r *Runner) appearance(shown screen.Screen) string {
	comparison := golden.Comparison{HasStyles: true, HasCursor: true, Masks: r.Masks, Size: shown.Size}
	return comparison.Key(comparison.Text(shown))
}

func (r *Runner) writeShot(file screenFile, format string, shown screen.Screen) error {
	masked, isSafe := r.Terminal.Masked(shown)
	if !isSafe {
		return errShowsSecret
	}
	opts := render.Options{Format: format, Picture: picture.Options{WholeGrid: true, Warn: r.notice}}
	document, err := render.Document(nil, masked, opts)
	if err != nil {
		return err
	}
	return file.write(document)
}
