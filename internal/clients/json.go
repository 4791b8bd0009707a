package clients

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonFormat is JSON, with the comments and trailing commas that editors allow.
type jsonFormat struct{}

const blanks = " \t\r\n"

// parseJSON takes a file that is blank, or all comments, for an empty object.
func parseJSON(text []byte) (hujson.Value, error) {
	end := lineEnd(text)
	ended := slices.Clone(text)
	if lastLine := text[bytes.LastIndexByte(text, '\n')+1:]; len(lastLine) > 0 {
		ended = append(ended, end...) // The parser wants a last comment's line ended.
	}
	if hujson.Extra(ended).IsValid() {
		return hujson.Parse(append(ended, "{}"+end...))
	}
	root, err := hujson.Parse(ended)
	if err == nil {
		root.AfterExtra = root.AfterExtra[:len(root.AfterExtra)-(len(ended)-len(text))]
	}
	return root, err
}

func (jsonFormat) decode(text []byte) (object, error) {
	root, err := parseJSON(text)
	if err != nil {
		return nil, fmt.Errorf("it is not JSON (%w)", err)
	}
	if data, isObject := meaning(root).(object); isObject {
		return data, nil
	}
	return nil, errors.New("it does not hold a JSON object")
}

func meaning(value hujson.Value) (data any) {
	value = value.Clone()
	value.Minimize()
	decoder := json.NewDecoder(bytes.NewReader(value.Pack()))
	decoder.UseNumber()
	_ = decoder.Decode(&data) // It has been parsed once.
	return data
}

func (jsonFormat) put(text []byte, key, name string, entry object) ([]byte, error) {
	root, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	style := jsonStyle{lineEnd: lineEnd(text), indent: "  "}
	if members := root.Value.(*hujson.Object).Members; len(members) > 0 {
		before := members[0].Name.BeforeExtra
		style.indent = cmp.Or(string(before[len(bytes.TrimRight(before, " \t")):]), style.indent)
	}
	err = style.merge(&root, object{key: object{name: entry}}, 0)
	return root.Pack(), err
}

// jsonStyle is how a file is laid out.
type jsonStyle struct{ lineEnd, indent string }

// merge writes wanted into a value at some depth, and touches only what differs.
func (s jsonStyle) merge(into *hujson.Value, wanted any, depth int) error {
	fields, isObject := wanted.(object)
	parent, wasObject := into.Value.(*hujson.Object)
	if !isObject || !wasObject {
		if reflect.DeepEqual(meaning(*into), wanted) {
			return nil
		}
		return s.replace(into, wanted, depth)
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if indexOf(parent, name) < 0 {
			s.addMember(parent, name, depth)
		}
		if err := s.merge(&parent.Members[indexOf(parent, name)].Value, fields[name], depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (s jsonStyle) replace(into *hujson.Value, wanted any, depth int) error {
	text, err := json.MarshalIndent(wanted, strings.Repeat(s.indent, depth), s.indent)
	if err != nil {
		return err
	}
	value, err := hujson.Parse(bytes.ReplaceAll(text, []byte("\n"), []byte(s.lineEnd)))
	into.Value = value.Value
	return err
}

// addMember appends a null, after the comments that end the object.
func (s jsonStyle) addMember(parent *hujson.Object, name string, depth int) {
	comments := string(bytes.TrimRight(parent.AfterExtra, blanks))
	member := hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: hujson.Extra(comments + s.lineEnd + strings.Repeat(s.indent, depth+1)), Value: hujson.String(name)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: hujson.Literal("null")},
	}
	if count := len(parent.Members); count > 0 && parent.Members[count-1].Value.AfterExtra != nil {
		member.Value.AfterExtra = hujson.Extra{} // That is how the library marks a trailing comma.
	}
	if parent.AfterExtra = parent.AfterExtra[len(comments):]; len(parent.Members) == 0 && len(parent.AfterExtra) == 0 {
		parent.AfterExtra = hujson.Extra(s.lineEnd + strings.Repeat(s.indent, depth))
	}
	parent.Members = append(parent.Members, member)
}

func indexOf(parent *hujson.Object, name string) int {
	return slices.IndexFunc(parent.Members, func(m hujson.ObjectMember) bool { return m.Name.Value.(hujson.Literal).String() == name })
}

func (jsonFormat) remove(text []byte, path []string) []byte {
	root, _ := parseJSON(text)
	parent, _ := root.Value.(*hujson.Object)
	for _, name := range path[:len(path)-1] {
		parent, _ = parent.Members[indexOf(parent, name)].Value.Value.(*hujson.Object)
	}
	if parent == nil || indexOf(parent, path[len(path)-1]) < 0 { // A key is there twice.
		return text
	}
	removeMember(parent, indexOf(parent, path[len(path)-1]), lineEnd(text))
	return root.Pack()
}

// removeMember keeps the comments before a member, which may be about the one before it.
func removeMember(parent *hujson.Object, i int, lineEnd string) {
	gone := parent.Members[i]
	parent.Members = slices.Delete(parent.Members, i, i+1)
	kept, following := string(gone.Name.BeforeExtra), &parent.AfterExtra
	if i < len(parent.Members) {
		following = &parent.Members[i].Name.BeforeExtra
	} else if i > 0 { // There is to be a trailing comma only if there was one.
		if last := &parent.Members[i-1].Value; gone.Value.AfterExtra == nil {
			kept, last.AfterExtra = string(last.AfterExtra)+kept, nil
		} else if last.AfterExtra == nil {
			last.AfterExtra = hujson.Extra{}
		}
	}
	kept = strings.TrimRight(kept, blanks)
	rest := strings.TrimLeft(string(*following), " \t")
	if strings.Contains(kept, "//") && !strings.HasPrefix(rest, lineEnd) {
		kept += lineEnd
	}
	if *following = hujson.Extra(kept + string(*following)); len(parent.Members) == 0 && len(bytes.Trim(*following, blanks)) == 0 {
		*following = nil
	}
}
