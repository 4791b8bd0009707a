// Package schema makes a JSON Schema from an argument struct, and fits what a client sent to that struct.
//
// A field is required unless its json tag says omitzero; the doc tag describes it and the enum tag lists its values.
// The SDK's own inference is not used, because strict clients reject the type arrays that it makes.
package schema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
)

type field struct {
	reflect.StructField
	name     string
	optional bool
	enum     []string
}

func fieldsOf(t reflect.Type) (fields []field) {
	for _, f := range reflect.VisibleFields(t) {
		if name, options, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" {
			fields = append(fields, field{f, name, options == "omitzero", strings.Fields(f.Tag.Get("enum"))})
		}
	}
	return fields
}

// Line is an argument that is a string, or an array of words.
type Line struct {
	Text  string
	Words []string
}

// UnmarshalJSON takes either form.
func (l *Line) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &l.Text) == nil {
		return nil
	}
	return json.Unmarshal(data, &l.Words)
}

var lineType = reflect.TypeFor[Line]()

func schemaOf(t reflect.Type, enum []string) map[string]any {
	schema := map[string]any{}
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem(), enum)
	case reflect.Bool:
		schema["type"] = "boolean"
	case reflect.Int, reflect.Float64:
		schema["type"] = "number"
	case reflect.Slice:
		schema["type"], schema["items"] = "array", schemaOf(t.Elem(), enum)
	case reflect.Map:
		if schema["type"], schema["properties"] = "object", map[string]any{}; t.Elem().Kind() != reflect.Interface {
			schema["additionalProperties"] = schemaOf(t.Elem(), nil)
		}
	case reflect.Struct:
		if t == lineType {
			schema["anyOf"] = []any{schemaOf(reflect.TypeFor[string](), nil), schemaOf(reflect.TypeFor[[]string](), nil)}
			break
		}
		properties := map[string]any{}
		var required []string
		for _, f := range fieldsOf(t) {
			property := schemaOf(f.Type, f.enum)
			if doc := f.Tag.Get("doc"); doc != "" {
				property["description"] = doc
			}
			if properties[f.name] = property; !f.optional {
				required = append(required, f.name)
			}
		}
		if schema["type"], schema["properties"] = "object", properties; required != nil {
			schema["required"] = required
		}
	default:
		if schema["type"] = "string"; len(enum) > 0 {
			schema["enum"] = enum
		}
	}
	return schema
}

// Of returns the JSON Schema of a struct.
func Of(t reflect.Type) map[string]any { return schemaOf(t, nil) }

// Object parses a call's arguments, of which there may be none.
func Object(raw json.RawMessage) (given map[string]any, ok bool) {
	ok = len(raw) == 0 || readJSON(raw, &given) == nil
	return given, ok
}

// fitting collects the names that a struct has no field for.
type fitting struct{ ignored []string }

// Fit returns a value of the struct t that holds what was given, and the names that it has no field for.
func Fit(given map[string]any, t reflect.Type) (value any, ignored []string, err error) {
	var d fitting
	fitted, err := d.fitObject(given, t, "")
	if err != nil {
		return nil, nil, err
	}
	data, err := json.Marshal(fitted)
	filled := reflect.New(t)
	if err == nil {
		err = json.Unmarshal(data, filled.Interface())
	}
	return filled.Elem().Interface(), d.ignored, err
}

func readJSON(data []byte, value any) error {
	if !json.Valid(data) {
		return fmt.Errorf("%.40q is not JSON", data)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(value)
}

var olderNames = map[string]string{"target": "ref", "startTarget": "startRef", "endTarget": "endRef"}

func (d *fitting) fitObject(given map[string]any, t reflect.Type, path string) (fitted map[string]any, err error) {
	fitted = map[string]any{}
	for _, f := range fieldsOf(t) {
		value, present := given[f.name]
		if older := olderNames[f.name]; older != "" {
			if value == nil {
				value = given[older]
			}
			delete(given, older)
		}
		delete(given, f.name)
		if present && value == nil && slices.Contains(f.enum, "null") {
			value = "null"
		}
		// Some clients send an empty string for whatever they leave out.
		isText := f.Type.Kind() == reflect.String || f.Type == reflect.TypeFor[*string]()
		switch {
		case value == nil && !f.optional:
			return nil, fmt.Errorf("the argument %q is missing", path+f.name)
		case value == nil, value == "" && f.optional && (!isText || len(f.enum) > 0):
		default:
			if fitted[f.name], err = d.fit(value, f.Type, f.enum, path+f.name); err != nil {
				return nil, err
			}
		}
	}
	d.ignored = append(d.ignored, slices.Sorted(maps.Keys(given))...)
	return fitted, nil
}

// fit checks a value against a type. Numbers, booleans, arrays and objects may come as strings, and the first two as well the other way.
func (d *fitting) fit(value any, t reflect.Type, enum []string, path string) (any, error) {
	if t.Kind() == reflect.Interface {
		return value, nil
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	text, isText := value.(string)
	if isText && t == lineType && !strings.HasPrefix(text, `["`) {
		return text, nil
	}
	if t == lineType {
		t = reflect.TypeFor[[]string]()
	}
	if isText && t.Kind() != reflect.String {
		if t.Kind() == reflect.Bool {
			text = strings.ToLower(text)
		}
		var parsed any
		if _ = readJSON([]byte(text), &parsed); parsed != nil {
			value = parsed
		}
	}
	switch v := value.(type) {
	case []any:
		if t.Kind() == reflect.Slice {
			return v, d.fitEach(v, t.Elem(), enum, path)
		}
	case map[string]any:
		return d.fitMap(v, t, path)
	case nil:
	default:
		if t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.String { // One value stands for a list of one.
			return d.fit([]any{v}, t, enum, path)
		}
		return fitScalar(v, t, enum, path)
	}
	return nil, mismatch(t, path)
}

func (d *fitting) fitEach(values []any, t reflect.Type, enum []string, path string) (err error) {
	for i := 0; i < len(values) && err == nil; i++ {
		values[i], err = d.fit(values[i], t, enum, fmt.Sprintf("%s[%d]", path, i))
	}
	return err
}

func (d *fitting) fitMap(values map[string]any, t reflect.Type, path string) (_ any, err error) {
	if t.Kind() == reflect.Struct {
		return d.fitObject(values, t, path+".")
	}
	if t.Kind() != reflect.Map {
		return nil, mismatch(t, path)
	}
	for key, value := range values {
		if values[key], err = d.fit(value, t.Elem(), nil, path+"."+key); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func fitScalar(value any, t reflect.Type, enum []string, path string) (any, error) {
	digits, _ := value.(json.Number)
	number, notNumber := digits.Float64()
	_, isBool := value.(bool)
	switch kind := t.Kind(); {
	case kind == reflect.Bool && isBool:
		return value, nil
	case kind == reflect.Float64 && notNumber == nil:
		return number, nil
	case kind == reflect.Int && notNumber == nil && math.Abs(number) < 1e15:
		return int(math.Round(number)), nil
	case kind != reflect.String:
		return nil, mismatch(t, path)
	case len(enum) == 0:
		return fmt.Sprint(value), nil
	}
	if index := slices.IndexFunc(enum, func(option string) bool { return strings.EqualFold(option, fmt.Sprint(value)) }); index >= 0 {
		return enum[index], nil
	}
	return nil, fmt.Errorf("the argument %q must be one of %s", path, strings.Join(enum, ", "))
}

func mismatch(t reflect.Type, path string) error {
	return fmt.Errorf("the argument %q must be of type %v", path, schemaOf(t, nil)["type"])
}
