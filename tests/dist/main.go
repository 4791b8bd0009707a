// Command dist builds the release archives, the extension's zip for a store, and their checksums.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	mcpextension "github.com/mcpextension/mcp-extension"
)

func main() {
	out := flag.String("out", "dist", "folder for the archives")
	only := flag.String("only", "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64", "platforms to build")
	flag.Parse()
	if err := release(*out, strings.Fields(*only)); err != nil {
		log.Fatal(err)
	}
}

func release(out string, platforms []string) (err error) {
	archives := map[string][]byte{}
	if archives["mcp-extension_"+mcpextension.Version+"_extension.zip"], err = storeZip(); err != nil {
		return err
	}
	for _, platform := range platforms {
		system, arch, _ := strings.Cut(platform, "/")
		files, err := build(system, arch)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		suffix, pack := "tar.gz", tarOf
		if system == "windows" {
			suffix, pack = "zip", zipOf
		}
		if archives[fmt.Sprintf("mcp-extension_%s_%s_%s.%s", mcpextension.Version, system, arch, suffix)], err = pack(files); err != nil {
			return err
		}
	}
	var sums []byte
	err = os.MkdirAll(out, 0o755)
	for _, name := range slices.Sorted(maps.Keys(archives)) {
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archives[name]), name)
		err = errors.Join(err, os.WriteFile(filepath.Join(out, name), archives[name], 0o644))
	}
	fmt.Printf("%s", sums)
	return errors.Join(err, os.WriteFile(filepath.Join(out, "checksums.txt"), sums, 0o644))
}

func build(system, arch string) (fs.FS, error) {
	dir, err := os.MkdirTemp("", "dist")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	command := exec.Command("go", "build", "-trimpath", "-buildvcs=auto", "-ldflags=-s -w", "-o", dir, "./cmd/mcp-extension")
	command.Env, command.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch), os.Stderr
	if err := command.Run(); err != nil {
		return nil, err
	}
	licences, err := notices(command.Env)
	if err != nil {
		return nil, err
	}
	files := fstest.MapFS{"NOTICES.txt": {Data: licences, Mode: 0o644}}
	built, _ := filepath.Glob(filepath.Join(dir, "*"))
	for path, mode := range map[string]fs.FileMode{built[0]: 0o755, "README.md": 0o644, "LICENSE": 0o644} {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		files[filepath.Base(path)] = &fstest.MapFile{Data: data, Mode: mode}
	}
	return files, nil
}

// storeZip leaves out the manifest's key, which stores refuse; docs/releasing.md says what that means for the id.
func storeZip() ([]byte, error) {
	files := fstest.MapFS{}
	err := fs.WalkDir(mcpextension.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = &fstest.MapFile{Mode: 0o644}
			files[name].Data, err = mcpextension.Files.ReadFile(name)
		}
		return err
	})
	var manifest map[string]json.RawMessage
	if err := errors.Join(err, json.Unmarshal(files["manifest.json"].Data, &manifest)); err != nil {
		return nil, err
	}
	delete(manifest, "key")
	if files["manifest.json"].Data, err = json.MarshalIndent(manifest, "", "  "); err != nil {
		return nil, err
	}
	return zipOf(files)
}

func zipOf(files fs.FS) ([]byte, error) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	err := errors.Join(archive.AddFS(files), archive.Close())
	return data.Bytes(), err
}

func tarOf(files fs.FS) ([]byte, error) {
	var data bytes.Buffer
	compressed := gzip.NewWriter(&data)
	archive := tar.NewWriter(compressed)
	err := errors.Join(archive.AddFS(files), archive.Close(), compressed.Close())
	return data.Bytes(), err
}
