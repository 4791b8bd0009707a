package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Output is the folder for files that the product or a site names.
type Output struct {
	Dir string
	// MaxBytes, if set, evicts the oldest files that the product named. Other files are never touched.
	MaxBytes int64
}

var (
	unsafeInName = regexp.MustCompile(`[/\\:*?"<>|\p{Cc}\p{Cf}]`)
	stampedName  = regexp.MustCompile(`^[a-z]+-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-\d{3}Z`)
)

// Stamped names a file after its kind and the time.
func Stamped(kind, extension string) string {
	stamp := strings.ReplaceAll(time.Now().UTC().Format("2006-01-02T15-04-05.000Z"), ".", "-")
	return kind + "-" + stamp + "." + extension
}

// Save writes a new file and returns its path. A name that is taken gets a number.
func (o Output) Save(name string, write func(io.Writer) error) (string, error) {
	file, err := o.create(name)
	if err != nil {
		return "", err
	}
	if err := errors.Join(write(file), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	o.evict(filepath.Base(file.Name()))
	return file.Name(), nil
}

func (o Output) create(name string) (*os.File, error) {
	if err := os.MkdirAll(o.Dir, 0o700); err != nil {
		return nil, err
	}
	if name = strings.Trim(unsafeInName.ReplaceAllString(name, "_"), ". "); !filepath.IsLocal(name) {
		name = "download"
	}
	extension := filepath.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	for n := 1; ; n++ {
		file, err := os.OpenFile(filepath.Join(o.Dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
		name = fmt.Sprintf("%s (%d)%s", stem, n, extension)
	}
}

func (o Output) evict(keep string) {
	if o.MaxBytes == 0 {
		return
	}
	entries, _ := os.ReadDir(o.Dir)
	var ours []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && stampedName.MatchString(info.Name()) {
			ours = append(ours, info)
		}
	}
	slices.SortFunc(ours, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, info := range ours {
		if total += info.Size(); total > o.MaxBytes && info.Name() != keep {
			_ = os.Remove(filepath.Join(o.Dir, info.Name()))
		}
	}
}
