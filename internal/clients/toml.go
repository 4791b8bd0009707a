package clients

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlFormat edits by whole lines. TOML lets a table stand anywhere, so a server's goes at the end.
type tomlFormat struct{}

func (tomlFormat) decode(text []byte) (object, error) {
	data := object{}
	err := toml.Unmarshal(text, &data)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return nil, fmt.Errorf("line %d: %w", line, err)
	}
	return data, err
}

func (f tomlFormat) put(text []byte, key, name string, entry object) ([]byte, error) {
	if _, found := afterHeading(text, key, name); found {
		return f.update(text, key, name, entry)
	}
	tables, err := toml.Marshal(object{key: object{name: entry}})
	end := []byte(lineEnd(text))
	_, tables, _ = bytes.Cut(tables, []byte("\n")) // The heading of all servers, which the file may have already.
	if text = f.remove(text, []string{key, name}); len(text) > 0 {
		if !bytes.HasSuffix(text, end) {
			text = append(text, end...)
		}
		text = append(text, end...)
	}
	return append(text, bytes.ReplaceAll(tables, []byte("\n"), end)...), err
}

// update rewrites only the values that differ, so that the others keep their place and their comments.
func (f tomlFormat) update(text []byte, key, name string, entry object) ([]byte, error) {
	data, err := f.decode(text)
	servers, _ := data[key].(object)
	old, _ := servers[name].(object)
	for _, field := range slices.Sorted(maps.Keys(entry)) {
		if err != nil || reflect.DeepEqual(old[field], entry[field]) {
			continue
		}
		var line bytes.Buffer
		err = toml.NewEncoder(&line).SetTablesInline(true).Encode(object{field: entry[field]})
		text = f.remove(text, []string{key, name, field})
		at, _ := afterHeading(text, key, name)
		text = slices.Concat(text[:at], bytes.ReplaceAll(line.Bytes(), []byte("\n"), []byte(lineEnd(text))), text[at:])
	}
	return text, err
}

// afterHeading returns where the line after a table's heading starts.
func afterHeading(text []byte, path ...string) (at int, found bool) {
	for _, s := range statementsOf(text) {
		if rest := text[s.start:]; slices.Equal(s.key, path) && bytes.HasPrefix(bytes.TrimSpace(rest), []byte("[")) {
			return s.start + bytes.IndexByte(rest, '\n') + 1, true
		}
	}
	return 0, false
}

func (tomlFormat) remove(text []byte, path []string) (kept []byte) {
	end := lineEnd(text)
	statements := statementsOf(text)
	dropped := false
	for i, s := range statements {
		next := len(text)
		if i+1 < len(statements) {
			next = statements[i+1].start
		}
		if dropped = len(s.key) >= len(path) && slices.Equal(s.key[:len(path)], path); !dropped {
			kept = append(kept, text[s.start:next]...)
		} else if s.comment != "" {
			kept = append(kept, s.comment+end...)
		}
	}
	if dropped && bytes.HasSuffix(kept, []byte(end+end)) { // The blank line that set the table apart.
		return kept[:len(kept)-len(end)]
	}
	return kept
}

// statement is a heading, a key with its value, or a comment. It reaches to the start of the next.
type statement struct {
	start   int      // of its first line
	key     []string // from the root; a comment has none
	comment string   // at the end of its line
}

// statementsOf begins with a statement for the blank lines at the top.
func statementsOf(text []byte) []statement {
	parser := unstable.Parser{KeepComments: true}
	parser.Reset(text)
	statements := []statement{{}}
	var table []string
	for parser.NextExpression() {
		node := parser.Expression()
		s := statement{start: int(node.Raw.Offset)}
		if node.Kind != unstable.Comment {
			for parts := node.Key(); parts.Next(); {
				s.start, s.key = int(parts.Node().Raw.Offset), append(s.key, string(parts.Node().Data))
			}
			if node.Kind == unstable.KeyValue {
				s.key = slices.Concat(table, s.key)
			} else {
				table = s.key
			}
		}
		if comment := node.Next(); comment != nil && comment.Kind == unstable.Comment {
			s.comment = string(bytes.TrimSpace(comment.Data))
		}
		s.start = bytes.LastIndexByte(text[:s.start], '\n') + 1
		statements = append(statements, s)
	}
	return statements
}
