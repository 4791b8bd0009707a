package wire

import "testing"

func TestHalfASurrogatePairIsReadable(t *testing.T) {
	var text string
	if err := Decode([]byte(`"a\ud83db"`), &text); err != nil || text != "a\ufffdb" {
		t.Errorf("got %q, %v", text, err)
	}
}
