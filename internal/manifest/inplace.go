package manifest

import (
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"

	"github.com/inlay-krm/inlay/internal/problem"
)

// Lock waits until no other run of Inlay is changing files in the folders that
// hold the manifests at paths, and keeps such runs out until unlock is called.
// A caller locks before it reads, so that it sees the other run's edits.
//
// The lock is on folders because a file is replaced, and its lock would go with it.
func Lock(paths []string) (unlock func()) {
	folders := map[string]bool{}
	for _, path := range paths {
		files, _ := list(path) // Reading will report it.
		for _, file := range files {
			folders[filepath.Dir(RealPath(file.Name))] = true
		}
	}
	return lockFolders(folders)
}

// Write is a new text for a file.
type Write struct {
	Name string
	// Old is the text that was read. A file that holds another by now is not replaced.
	Old, New string
	// Mode, if not zero, is the mode that the file gets, and lets it be missing.
	// Otherwise the file keeps its mode and its owner.
	Mode fs.FileMode
}

// staged is a new file that waits beside the one it is to replace.
type staged struct {
	Write
	// target is where the links in Name lead.
	target, temporary string
}

// WriteInPlace replaces all the files that changed, or none.
func WriteInPlace(outputs []Output) error { return WriteAll(writesOf(outputs)) }

func writesOf(outputs []Output) []Write {
	var writes []Write
	for _, output := range outputs {
		if output.Changed() {
			writes = append(writes, Write{Name: output.File.Name, Old: output.File.Text, New: output.Text()})
		}
	}
	return writes
}

// WriteAll writes all the files, or none. It first writes each new text beside
// its file, and then renames them all into place.
//
// A signal that would end the program cancels the first step. During the second it
// is ignored, since finishing is the quickest way to leave the files consistent.
func WriteAll(writes []Write) error {
	signals := make(chan os.Signal, 1)
	for _, ending := range endingSignals {
		if !signal.Ignored(ending) { // As it is under nohup.
			signal.Notify(signals, ending)
		}
	}
	defer signal.Stop(signals)
	return writeAll(writes, signals)
}

func writeAll(writes []Write, signals <-chan os.Signal) error {
	var all []staged
	defer func() {
		for _, s := range all {
			_ = os.Remove(s.temporary) // It is gone if it was renamed.
		}
	}()
	for _, write := range writes {
		s := staged{Write: write, target: RealPath(write.Name)}
		var err error
		s.temporary, err = s.writeBeside(s.New)
		if err != nil {
			return Failure(s.Name, "write", err).Hint(noneChanged)
		}
		all = append(all, s)
		select {
		case received := <-signals:
			return problem.New("stopped by a signal: %s", received.String()).Hint(noneChanged)
		default:
		}
	}
	for _, s := range all {
		if failure := s.check(s.Old); failure != nil {
			return failure.Hint(noneChanged)
		}
	}
	for i, s := range all {
		if failure := s.replace(s.Old, s.temporary); failure != nil {
			return undo(all[:i], failure)
		}
	}
	return nil
}

const noneChanged = "no file was changed"

// check fails unless the file still holds the given text.
func (s staged) check(text string) *problem.Error {
	current, err := os.ReadFile(s.target)
	if err != nil && (s.Mode == 0 || !errors.Is(err, fs.ErrNotExist)) {
		return Failure(s.Name, "read", err)
	}
	if string(current) != text {
		return problem.New("something else changed it after Inlay read it").Hint("run the command again").In(s.Name)
	}
	return nil
}

// replace renames temporary over the file, if that still holds the given text.
// Other programs ignore our lock, so the check comes as late as it can.
func (s staged) replace(text, temporary string) *problem.Error {
	if failure := s.check(text); failure != nil {
		return failure
	}
	if err := os.Rename(temporary, s.target); err != nil {
		return Failure(s.Name, "replace", err)
	}
	return nil
}

// undo puts back the files that were already replaced.
func undo(done []staged, failure *problem.Error) error {
	restored := true
	for _, s := range done {
		if !s.restore() {
			failure = failure.Hint("%s is already patched", s.Name)
			restored = false
		}
	}
	if restored {
		return failure.Hint(noneChanged)
	}
	return failure
}

func (s staged) restore() (ok bool) {
	if s.Mode != 0 && s.Old == "" {
		return os.Remove(s.target) == nil
	}
	temporary, err := s.writeBeside(s.Old)
	if err != nil {
		return false
	}
	defer os.Remove(temporary) // It is gone if it was renamed.
	return s.replace(s.New, temporary) == nil
}

// writeBeside writes text to a new file in the target's folder.
func (s staged) writeBeside(text string) (name string, err error) {
	mode := s.Mode
	var old fs.FileInfo
	if mode == 0 {
		if old, err = os.Stat(s.target); err != nil {
			return "", err
		}
		mode = old.Mode()
	}
	if !mode.IsRegular() {
		return "", problem.New("it is not a regular file")
	}
	file, err := os.CreateTemp(filepath.Dir(s.target), ".inlay-*")
	if err != nil {
		return "", err
	}
	if old != nil {
		keepOwner(file, old)
	}
	_, err = file.WriteString(text)
	if err == nil {
		err = file.Chmod(mode)
	}
	if err == nil {
		err = file.Sync()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		_ = os.Remove(file.Name()) // The first error is the one to report.
		return "", err
	}
	return file.Name(), nil
}
