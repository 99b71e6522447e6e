package main

import (
	"bytes"
	"os"
	"testing"
)

func TestTableIsFresh(t *testing.T) {
	want, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile("../../internal/kube/builtin.go")
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(got, want) {
		t.Error("builtin.go does not match k8s.io/api: run go generate ./internal/kube")
	}
}
