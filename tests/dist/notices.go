package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// pdfium is linked as WebAssembly, so no Go module carries its notices.
const pdfium = `PDFium

The binary holds PDFium, copyright The PDFium Authors, under the BSD 3-Clause and Apache 2.0 licences.
Its terms, and those of the libraries inside it, are at https://pdfium.googlesource.com/pdfium/+/main/LICENSE
and in the third_party folder there. Portions are copyright The FreeType Project (www.freetype.org),
and it is based in part on the work of the Independent JPEG Group.
`

// notices returns the licences of everything that is linked into the binary, when built in env.
func notices(env []string) ([]byte, error) {
	const format = `{{if .Standard}}Go {{.Root}}{{else if not .Module.Main}}{{.Module.Path}} {{.Module.Dir}}{{end}}`
	list := exec.Command("go", "list", "-deps", "-f", format, "./cmd/mcp-extension")
	list.Env, list.Stderr = env, os.Stderr
	output, err := list.Output()
	if err != nil {
		return nil, err
	}
	text := []byte(pdfium)
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(output)))) {
		name, folder, _ := strings.Cut(strings.TrimSpace(line), " ")
		licences, _ := filepath.Glob(filepath.Join(folder, "[LN][IiO][CcT][EeI][NnC]*")) // LICENSE, License.txt, NOTICE
		if len(licences) == 0 {
			return nil, fmt.Errorf("%s has no licence file; find its terms before you release it", name)
		}
		for _, path := range licences {
			terms, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			text = fmt.Appendf(text, "\n%s\n%s\n\n%s", strings.Repeat("=", 80), name, terms)
		}
	}
	return text, nil
}
