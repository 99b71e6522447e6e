// Package install registers the running binary with a host.
//
// It copies the binary, since a link would break when an unpacked archive is
// removed, and needs privileges on Windows. A receipt beside the copy holds the
// checksums of what was written, and only a file that still fits it is replaced.
package install

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

const receiptName = "inlay.sha256"

// Outcome is what became of one file.
type Outcome struct {
	Path string
	// Written is false if the file was up to date.
	Written bool
}

type file struct {
	name    string
	content []byte
	mode    fs.FileMode
}

// self returns the running binary.
func self() ([]byte, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, problem.New("cannot find the running binary: %s", err.Error())
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, manifest.Failure(path, "read", err)
	}
	return content, nil
}

// place puts files into dir, with their receipt. It checks all of them first.
func place(dir string, files ...file) ([]Outcome, error) {
	// Without a receipt that can be read, no file is ours to replace.
	old, _ := os.ReadFile(filepath.Join(dir, receiptName))
	receipt := file{name: receiptName, mode: 0o644}
	for _, f := range files {
		receipt.content = append(receipt.content, receiptLine(f.name, f.content)...)
	}
	var outcomes []Outcome
	var writes []manifest.Write
	for _, f := range append(files, receipt) {
		path := filepath.Join(dir, f.name)
		current, err := isCurrent(path, f, old)
		if err != nil {
			return nil, err
		}
		outcomes = append(outcomes, Outcome{path, !current})
		if !current {
			before, _ := os.ReadFile(path) // A new file has nothing to read.
			writes = append(writes, manifest.Write{Name: path, Old: string(before), New: string(f.content), Mode: f.mode})
		}
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, manifest.Failure(dir, "create", err)
	}
	if err := manifest.WriteAll(writes); err != nil {
		return nil, err
	}
	return outcomes, nil
}

func receiptLine(name string, content []byte) []byte {
	return fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(content), name)
}

// isCurrent reports whether path already holds f. It is an error if path holds
// something that the receipt does not know.
func isCurrent(path string, f file, receipt []byte) (bool, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return false, nil // If it is not merely absent, writing will say why.
	}
	content, err := os.ReadFile(path)
	regular := info.Mode().IsRegular()
	switch {
	case err == nil && bytes.Equal(content, f.content):
		const executable = 0o100
		lostItsMode := regular && !isWindows && f.mode&executable != 0 && info.Mode()&executable == 0
		return !lostItsMode, nil
	case regular && err != nil:
		return false, manifest.Failure(path, "read", err)
	case regular && (f.name == receiptName || bytes.Contains(receipt, receiptLine(f.name, content))):
		return false, nil
	}
	return false, problem.New("it is in the way: inlay install did not write it, or it was changed since").
		Hint("nothing was written; move it away and install again").In(path)
}
