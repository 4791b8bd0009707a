package clients

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/mcpextension/mcp-extension/relay/files"
)

// Addition is a server that Add put into a config, with what it takes to undo that.
type Addition struct {
	File    string `json:"file"`
	Key     string `json:"key"`
	Name    string `json:"name"`
	Program string `json:"program"`
	NewKey  bool   `json:"newKey,omitzero"`
	NewFile bool   `json:"newFile,omitzero"`
}

// Outcome is what Add did.
type Outcome struct {
	Name    string    // the server's
	Added   *Addition // nil if the server was there already
	Changed bool
	Backup  string // of the file as it was, if there was one and it changed
}

// Add puts the relay into one of a client's files. If it is there already, its arguments are kept.
func Add(c Client, file string, relay Relay) (Outcome, error) {
	config, err := open(file, c.Key)
	if err != nil {
		return Outcome{}, err
	}
	for _, name := range slices.Sorted(maps.Keys(config.servers)) {
		if old, _ := config.servers[name].(object); isRelay(old, relay.Program) && isUsable(old) {
			if reflect.DeepEqual(old, relay.repoint(old)) {
				return Outcome{Name: name}, nil
			}
			return config.put(name, relay.repoint(old))
		}
	}
	for _, name := range []string{"browser", "mcp-extension"} {
		if _, taken := config.servers[name]; !taken {
			added := &Addition{File: file, Key: c.Key, Name: name, Program: relay.Program, NewKey: config.servers == nil, NewFile: config.isNew}
			outcome, err := config.put(name, relay.Entry(c))
			outcome.Added = added
			return outcome, err
		}
	}
	return Outcome{}, fmt.Errorf("%s was left alone: other servers are named browser and mcp-extension", file)
}

// Undo takes the server out again, and reports whether it was still there. One that now runs another program stays.
func (a Addition) Undo() (bool, error) {
	config, err := open(a.File, a.Key)
	if err != nil || !isRelay(config.servers[a.Name], a.Program) {
		return false, err
	}
	path := []string{a.Key, a.Name}
	if delete(config.servers, a.Name); len(config.servers) == 0 && a.NewKey {
		path = path[:1]
		delete(config.data, a.Key)
	}
	text := config.format.remove(config.text, path)
	if a.NewFile && (len(bytes.TrimSpace(text)) == 0 || string(bytes.TrimSpace(text)) == "{}") {
		return true, os.Remove(a.File)
	}
	_, err = config.save(text)
	return err == nil, err
}

// format edits the text of one kind of file. put and remove are given only text that decode has accepted.
type format interface {
	decode(text []byte) (object, error)
	put(text []byte, key, name string, entry object) ([]byte, error)
	remove(text []byte, path []string) []byte
}

const byteOrderMark = "\ufeff"

// config is a client's file.
type config struct {
	path    string // past any links, which a manager of dotfiles wants kept
	format  format
	isNew   bool
	mode    fs.FileMode
	raw     []byte
	text    []byte // without a byte order mark
	key     string
	data    object
	servers object // data[key], or nil
}

func open(file, key string) (*config, error) {
	c := &config{path: file, key: key, format: jsonFormat{}, mode: 0o600}
	if filepath.Ext(file) == ".toml" {
		c.format = tomlFormat{}
	}
	if err := c.read(); err != nil {
		return nil, fmt.Errorf("%s was left alone: %w", file, err)
	}
	return c, nil
}

func (c *config) read() (err error) {
	if _, err = os.Lstat(c.path); errors.Is(err, fs.ErrNotExist) {
		c.isNew, c.data = true, object{}
		return nil
	}
	if c.path, err = filepath.EvalSymlinks(c.path); err != nil {
		return err
	}
	info, err := os.Stat(c.path)
	if err != nil {
		return err
	}
	if c.mode = info.Mode(); !c.mode.IsRegular() {
		return errors.New("it is not a file")
	}
	if c.raw, err = os.ReadFile(c.path); err != nil {
		return err
	}
	if bytes.IndexByte(c.raw, 0) >= 0 {
		return errors.New("it is not UTF-8; save it in that encoding")
	}
	c.text = bytes.TrimPrefix(c.raw, []byte(byteOrderMark))
	if c.data, err = c.format.decode(c.text); err != nil {
		return err
	}
	servers, present := c.data[c.key]
	if c.servers, _ = servers.(object); present && c.servers == nil {
		return fmt.Errorf("its %s does not hold servers by name", c.key)
	}
	return nil
}

func (c *config) put(name string, entry object) (Outcome, error) {
	text, err := c.format.put(c.text, c.key, name, entry)
	if err != nil {
		return Outcome{}, err
	}
	if c.servers == nil {
		c.servers = object{}
	}
	c.servers[name], c.data[c.key] = entry, c.servers
	backup, err := c.save(text)
	return Outcome{Name: name, Changed: true, Backup: backup}, err
}

// save writes text if it means exactly c.data. A key that is given twice, or an inline table, can defeat an edit.
func (c *config) save(text []byte) (backup string, err error) {
	data, err := c.format.decode(text)
	if err == nil && data[c.key] == nil && len(c.servers) == 0 { // In TOML, a table may be there only while it has a server.
		delete(c.data, c.key)
	}
	if err != nil || !reflect.DeepEqual(data, c.data) {
		return "", fmt.Errorf("%s was left alone: its %s is written in a way that cannot be edited safely", c.path, c.key)
	}
	if c.mode&0o200 == 0 {
		return "", fmt.Errorf("%s was left alone: it is read-only", c.path)
	}
	if !c.isNew {
		backup = c.path + ".mcp-extension.bak"
		if err := files.Replace(backup, bytes.NewReader(c.raw), 0o600); err != nil {
			return "", fmt.Errorf("%s was left alone: no backup could be made: %w", c.path, err)
		}
	}
	mark := c.raw[:len(c.raw)-len(c.text)]
	return backup, files.Replace(c.path, bytes.NewReader(slices.Concat(mark, text)), c.mode)
}

func lineEnd(text []byte) string {
	if bytes.Contains(text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}
