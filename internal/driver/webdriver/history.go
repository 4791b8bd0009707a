package webdriver

import "slices"

// maxHistory is above what browsers keep.
const maxHistory = 200

// history is a tab's list of pages, pieced together from the addresses that it has been seen on and the length that they told.
type history struct {
	urls     []string
	current  int
	expected *int // the entry that the tab has been sent to
}

func (h *history) expect(index int) { h.expected = &index }

func (h *history) url() string {
	if len(h.urls) == 0 {
		return blankURL
	}
	return h.urls[h.current]
}

// arrive takes the address that the tab has moved to. Entries that came and went unseen get the same one.
func (h *history) arrive(url string, length int, traversed bool) {
	length = min(max(length, 1), maxHistory)
	same := length == len(h.urls)
	switch {
	case same && h.expected != nil:
		h.current = *h.expected
	case same && h.current > 0 && h.urls[h.current-1] == url && (traversed || h.current != length-2):
		h.current--
	case same && traversed && slices.Contains(h.urls, url):
		h.current = slices.Index(h.urls, url)
	case same && (h.current != length-2 || url == h.url()): // It was replaced: a new entry would have changed the length.
	default:
		h.urls = h.urls[:min(len(h.urls), h.current+1, length)]
		for len(h.urls) < length {
			h.urls = append(h.urls, url)
		}
		h.current = length - 1
	}
	h.urls[h.current], h.expected = url, nil
}
