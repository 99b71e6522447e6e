package manifest

import (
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

// staged is a new file that waits beside the one it is to replace.
type staged struct {
	// name is the user's name for the file, and target is where links lead.
	name, target, temporary string
	before, after           string
}

// WriteInPlace replaces all the files that changed, or none. It first writes each
// new text beside its file, and then renames them all into place.
//
// A signal that would end the program cancels the first step. During the second it
// is ignored, since finishing is the quickest way to leave the files consistent.
func WriteInPlace(outputs []Output) error {
	signals := make(chan os.Signal, 1)
	for _, ending := range endingSignals {
		if !signal.Ignored(ending) { // As it is under nohup.
			signal.Notify(signals, ending)
		}
	}
	defer signal.Stop(signals)
	return writeInPlace(outputs, signals)
}

func writeInPlace(outputs []Output, signals <-chan os.Signal) error {
	var all []staged
	defer func() {
		for _, s := range all {
			_ = os.Remove(s.temporary) // It is gone if it was renamed.
		}
	}()
	for _, output := range outputs {
		if !output.Changed() {
			continue
		}
		s := staged{name: output.File.Name, target: RealPath(output.File.Name), before: output.File.Text, after: output.Text()}
		var err error
		s.temporary, err = writeBeside(s.target, s.after)
		if err != nil {
			return Failure(s.name, "write", err).Hint(noneChanged)
		}
		all = append(all, s)
		select {
		case received := <-signals:
			return problem.New("stopped by a signal: %s", received.String()).Hint(noneChanged)
		default:
		}
	}
	for _, s := range all {
		if failure := s.check(s.before); failure != nil {
			return failure.Hint(noneChanged)
		}
	}
	for i, s := range all {
		if failure := s.replace(s.before, s.temporary); failure != nil {
			return undo(all[:i], failure)
		}
	}
	return nil
}

const noneChanged = "no file was changed"

// check fails unless the file still holds the given text.
func (s staged) check(text string) *problem.Error {
	current, err := os.ReadFile(s.target)
	if err != nil {
		return Failure(s.name, "read", err)
	}
	if string(current) != text {
		return problem.New("something else changed it after Inlay read it").Hint("run the command again").In(s.name)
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
		return Failure(s.name, "replace", err)
	}
	return nil
}

// undo puts back the files that were already replaced.
func undo(done []staged, failure *problem.Error) error {
	restored := true
	for _, s := range done {
		if !s.restore() {
			failure = failure.Hint("%s is already patched", s.name)
			restored = false
		}
	}
	if restored {
		return failure.Hint(noneChanged)
	}
	return failure
}

func (s staged) restore() (ok bool) {
	temporary, err := writeBeside(s.target, s.before)
	if err != nil {
		return false
	}
	defer os.Remove(temporary) // It is gone if it was renamed.
	return s.replace(s.after, temporary) == nil
}

// writeBeside writes text to a new file in target's folder, with target's mode and owner.
func writeBeside(target, text string) (name string, err error) {
	info, err := os.Stat(target)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", problem.New("it is not a regular file")
	}
	file, err := os.CreateTemp(filepath.Dir(target), ".inlay-*")
	if err != nil {
		return "", err
	}
	keepOwner(file, info)
	_, err = file.WriteString(text)
	if err == nil {
		err = file.Chmod(info.Mode())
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
