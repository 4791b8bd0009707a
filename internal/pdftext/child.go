package pdftext

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	wasmPageBytes = 64 << 10
	// pageWeight is what a page counts for beside its text, so that blank ones are bounded too.
	pageWeight = 40
	// interpretUpTo is the size of a file that is read sooner than the engine is compiled.
	interpretUpTo = 32 << 10
)

// Child is the engine's process. It reads the PDF that is its input, and writes a Text.
func Child(argument string, in *os.File, out io.Writer) error {
	time.AfterFunc(timeLimit+time.Second, func() { os.Exit(1) }) // The relay that would kill it may be gone.
	var request Request
	if err := json.Unmarshal([]byte(argument), &request); err != nil {
		return err
	}
	info, err := in.Stat()
	if err != nil {
		return err
	}
	config := wazero.NewRuntimeConfig()
	if info.Size() <= interpretUpTo {
		config, request.Cache = wazero.NewRuntimeConfigInterpreter(), ""
	}
	engine, err := start(config, request.Cache)
	if err != nil && request.Cache != "" { // The cache may be damaged, and is made anew by the next run.
		_ = os.RemoveAll(request.Cache)
		engine, err = start(config, "")
	}
	if err != nil {
		return json.NewEncoder(out).Encode(Text{Problem: Problem("the PDF engine did not start: " + err.Error())})
	}
	return json.NewEncoder(out).Encode(extract(engine, in, info.Size(), request))
}

func start(config wazero.RuntimeConfig, cacheDir string) (pdfium.Pdfium, error) {
	config = config.
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).WithMemoryLimitPages(maxMemory / wasmPageBytes)
	if cacheDir != "" {
		if cache, err := wazero.NewCompilationCacheWithDir(cacheDir); err == nil { // Without one it is only slower.
			config = config.WithCompilationCache(cache)
		}
	}
	pool, err := webassembly.Init(webassembly.Config{
		Context:  experimental.WithCompilationWorkers(context.Background(), min(4, runtime.NumCPU())),
		MaxTotal: 1, RuntimeConfig: config, Stdout: io.Discard, Stderr: io.Discard,
		FSConfig: wazero.NewFSConfig(), // The default would show it the whole disk.
	})
	if err != nil {
		return nil, err
	}
	return pool.GetInstance(timeLimit)
}

func extract(engine pdfium.Pdfium, file io.ReadSeeker, size int64, request Request) Text {
	opened, err := engine.OpenDocument(&requests.OpenDocument{FileReader: file, FileReaderSize: size})
	if errors.Is(err, pdferrors.ErrPassword) || errors.Is(err, pdferrors.ErrSecurity) {
		return Text{Problem: Encrypted}
	} else if err != nil {
		return Text{Problem: Damaged}
	}
	count, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil || count.PageCount == 0 {
		return Text{Problem: Damaged}
	}
	text, room := Text{Total: count.PageCount}, min(request.Bytes, MaxTextBytes)
	for index := request.Skip; index < text.Total; index++ {
		page := readPage(engine, opened.Document, index)
		if room -= len(page.Text) + pageWeight; room < 0 && len(text.Pages) > 0 {
			break
		}
		text.Pages = append(text.Pages, page)
	}
	if len(text.Pages) == text.Total {
		text.Problem = whyEmpty(text.Pages)
	}
	return text
}

var plainLines = strings.NewReplacer("\r\n", "\n", "\x02", "", "\ufffe", "", "\x00", "") // PDFium marks a hyphen that ends a line.

func readPage(engine pdfium.Pdfium, document references.FPDF_DOCUMENT, index int) Page {
	page := Page{Number: index + 1}
	which := requests.Page{ByIndex: &requests.PageByIndex{Document: document, Index: index}}
	read, err := engine.GetPageText(&requests.GetPageText{Page: which})
	if page.Damaged = err != nil; page.Damaged {
		return page
	}
	page.Text = strings.TrimSpace(plainLines.Replace(read.Text))
	if page.Cut = len(page.Text) > MaxTextBytes; page.Cut {
		page.Text = strings.ToValidUTF8(page.Text[:MaxTextBytes], "")
	}
	return page
}

func whyEmpty(pages []Page) Problem {
	problem := Scanned
	for _, page := range pages {
		if page.Text != "" {
			return ""
		}
		if page.Damaged {
			problem = Damaged
		}
	}
	return problem
}
