// Package wire is the JSON that goes to and comes from a browser.
package wire

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Pages may hold half a surrogate pair, which must not make a whole message unreadable.
var lenient = jsontext.AllowInvalidUTF8(true)

// Raw is JSON that is passed on as it is.
type Raw = jsontext.Value

// Encode renders a value for the browser. It is meant for the program's own types, which always encode.
func Encode(value any) []byte {
	data, err := json.Marshal(value, lenient)
	if err != nil {
		panic(err)
	}
	return data
}

// Decode reads JSON from the browser.
func Decode(data []byte, value any) error { return json.Unmarshal(data, value, lenient) }
