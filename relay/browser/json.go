package browser

import "github.com/chromedp/cdproto/cdp/jsonv2"

// Pages may hold half a surrogate pair, which must not make a whole message unreadable.
var lenient = jsonv2.AllowInvalidUTF8(true)

// Encode renders a value for the browser. It is meant for the program's own types, which always encode.
func Encode(value any) []byte {
	data, err := jsonv2.Marshal(value, lenient)
	if err != nil {
		panic(err)
	}
	return data
}

// Decode reads JSON from the browser.
func Decode(data []byte, value any) error { return jsonv2.Unmarshal(data, value, lenient) }
