package scripting

import (
	"encoding/base64"
	"encoding/hex"
	"strings"
)

// encode is Buffer's toString, for base64, hex and utf8.
func encode(data []byte, encoding string) string {
	switch encoding {
	case "base64":
		return base64.StdEncoding.EncodeToString(data)
	case "hex":
		return hex.EncodeToString(data)
	default:
		return strings.ToValidUTF8(string(data), "\uFFFD")
	}
}

// decode is Buffer.from, which takes as much as it can read.
func decode(text, encoding string) (data []byte) {
	switch encoding {
	case "base64":
		data, _ = base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/", "=", "", " ", "").Replace(text))
	case "hex":
		data, _ = hex.DecodeString(text)
	default:
		data = []byte(text)
	}
	return data
}
