package trace

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/review"
)

const (
	maxDocuments = 20
	// longText is the length from which a style sheet is written once and then referred to.
	longText = 1000
	// maxRemembered bounds the frames of a tab and the style sheets of a frame that are remembered for that.
	maxRemembered = 200
)

// document is a frame's DOM, as the helper's replica.js copies it. A node is a text or [tag, attributes, children…].
type document struct {
	Doctype  string          `json:"doctype"`
	URL      string          `json:"frameUrl"`
	Viewport json.RawMessage `json:"viewport"`
	HTML     any             `json:"html"`
	id       string
}

// copier copies the documents of a page, the main one first. Markup holds more than a page shows, so that takes a grant to act.
type copier struct {
	scene     *review.Scene
	target    *engine.Element
	documents []document
}

func copyPage(ctx context.Context, scene *review.Scene, page string, target *engine.Element) []document {
	c := copier{scene: scene, target: target}
	if top, err := scene.Actor.Top(ctx); err == nil {
		c.copy(ctx, top, mainFrame(page))
	}
	return c.documents
}

func mainFrame(page string) string { return "frame-of-" + page }

func (c *copier) copy(ctx context.Context, d *engine.Document, id string) bool {
	marked := d.Whole()
	if c.target != nil && c.target.Document() == d {
		marked = *c.target
	}
	var text string
	copied, index := document{id: id}, len(c.documents)
	if index == maxDocuments || c.scene.Actor.Tell(ctx, marked, "copyDocument", &text) != nil || json.Unmarshal([]byte(text), &copied) != nil {
		return false
	}
	c.documents = append(c.documents, document{})
	copied.URL = c.scene.Redact(copied.URL)
	copied.HTML = mask(copied.HTML, c.scene.Redact, func(handle int) string {
		child := fmt.Sprint(id, "-", handle)
		if inner, err := c.scene.Actor.Content(ctx, d.Element(handle)); err != nil || !c.copy(ctx, inner, child) {
			return ""
		}
		return "/snapshot/" + child
	})
	c.documents[index] = copied
	return true
}

// mask redacts each text by itself, and gives each frame the address that enter returns for its handle.
func mask(node any, redact func(string) string, enter func(handle int) string) any {
	switch node := node.(type) {
	case string:
		return redact(node)
	case map[string]any:
		for name, value := range node {
			node[name] = mask(value, redact, enter)
		}
	case []any:
		if len(node) == 2 && (node[0] == "IFRAME" || node[0] == "FRAME") {
			if attributes, is := node[1].(map[string]any); is {
				handle, _ := strconv.Atoi(fmt.Sprint(attributes["src"]))
				mask(attributes, redact, enter)
				attributes["src"] = enter(handle)
				break
			}
		}
		for i := 1; i < len(node); i++ {
			node[i] = mask(node[i], redact, enter)
		}
	}
	return node
}

// frameHistory is where a frame's long style sheets were first written.
type frameHistory struct {
	snapshots int
	texts     map[[sha256.Size]byte]place
}

// place counts a snapshot's nodes with children before their parents, as the viewer does.
type place struct{ snapshot, node int }

// shorten puts a reference in the place of each long style sheet that an earlier snapshot has. count is the number of nodes so far.
func (h *frameHistory) shorten(node any, count *int) any {
	element, _ := node.([]any)
	if len(element) == 3 && element[0] == "STYLE" && len(fmt.Sprint(element[2])) >= longText {
		key := sha256.Sum256(fmt.Append(nil, element...))
		if first, known := h.texts[key]; known && first.snapshot < h.snapshots {
			return [1][2]int{{h.snapshots - first.snapshot, first.node}}
		}
		if len(h.texts) == maxRemembered {
			clear(h.texts)
		}
		h.texts[key] = place{h.snapshots, *count + 1} // Its text comes before it.
	}
	for i := 2; i < len(element); i++ {
		element[i] = h.shorten(element[i], count)
	}
	*count++
	return node
}

func (t *Trace) snapshots(of *tab, call, name string, at time.Time, documents []document) {
	if len(of.frames) > maxRemembered {
		clear(of.frames)
	}
	for i, d := range documents {
		if of.frames[d.id] == nil {
			of.frames[d.id] = &frameHistory{texts: map[[sha256.Size]byte]place{}}
		}
		history := of.frames[d.id]
		t.event(object{"type": "frame-snapshot", "snapshot": object{
			"callId": call, "snapshotName": name, "pageId": of.id, "frameId": d.id, "isMainFrame": i == 0,
			"frameUrl": d.URL, "doctype": d.Doctype, "viewport": d.Viewport, "html": history.shorten(d.HTML, new(0)),
			"timestamp": t.clock(at), "wallTime": at.UnixMilli(), "collectionTime": 0, "resourceOverrides": []any{},
		}})
		history.snapshots++
	}
}
