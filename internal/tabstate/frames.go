package tabstate

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/site"
)

// FrameID names a frame for as long as it is in the tab.
type FrameID string

// ProcessID names a part of a tab that its driver reaches separately, such as a frame of another site.
// A driver that sees a tab as one uses MainProcess alone.
type ProcessID string

// MainProcess holds the main frame.
const MainProcess ProcessID = ""

// Frame is the main frame or a child frame.
type Frame struct {
	ID      FrameID
	Parent  *Frame // nil for the main frame, and for one whose parent has yet to be told of
	Process ProcessID
	Name    string
	URL     string    // empty if the driver did not say where a move within the document led
	Serial  int       // grows with each new frame
	Site    site.Site // that served or made the present document
	// Generation changes whenever the frame loses its document.
	Generation int
	Navigation Navigation
	// PDF is a PDF's own document; Viewer is the browser's frame inside one, which shows nothing else.
	PDF, Viewer bool

	parentID   FrameID
	told       bool // an event has told of its document, so a listing is no news
	identified bool // the document itself has told its site
}

// Identify takes the present document's own word for its site. Only it can tell who made a blank page.
func (f *Frame) Identify(s site.Site) { f.Site, f.identified = s, true }

// Sites returns the site of the frame and of each one around it.
func (f *Frame) Sites() (sites []site.Site) {
	for ; f != nil; f = f.Parent {
		sites = append(sites, f.Site)
	}
	return sites
}

// Frames is a tab's tree of frames. Processes tell of their frames in no fixed order.
type Frames struct {
	Main *Frame
	// Unlisted means that Back restored the page, whose frames no event tells of.
	Unlisted bool

	made      int
	byID      map[FrameID]*Frame
	processes map[ProcessID]ProcessID // each with the one around it
}

// newFrames counts a tab as blank until its driver has listed it, since nothing can be read of it before.
func newFrames() Frames {
	return Frames{Main: &Frame{Site: site.Blank}, byID: map[FrameID]*Frame{}, processes: map[ProcessID]ProcessID{MainProcess: MainProcess}}
}

// Get returns nil for a frame that is not there.
func (fs *Frames) Get(id FrameID) *Frame { return fs.byID[id] }

// All returns the main frame, then the others.
func (fs *Frames) All() []*Frame {
	all := []*Frame{fs.Main}
	for _, f := range fs.byID {
		if f != fs.Main {
			all = append(all, f)
		}
	}
	return all
}

// Processes returns the tab's processes, the main one first.
func (fs *Frames) Processes() []ProcessID { return slices.Sorted(maps.Keys(fs.processes)) }

// SiteOf returns the site of a frame that an event names.
func (fs *Frames) SiteOf(id FrameID) site.Site {
	if f := fs.byID[id]; f != nil {
		return f.Site
	}
	return site.Opaque
}

// SiteOfProcess returns the site of a process's outermost frame.
func (fs *Frames) SiteOfProcess(process ProcessID) site.Site {
	for _, f := range fs.byID {
		if f.Process == process && (f.Parent == nil || f.Parent.Process != process) {
			return f.Site
		}
	}
	return site.Opaque
}

// InViewer reports whether a frame is the browser's PDF viewer, or a part of it.
func (f *Frame) InViewer() bool { return f != nil && (f.Viewer || f.Parent.InViewer()) }

// ViewerOf returns the process of a PDF's viewer, or MainProcess if that has not started.
func (fs *Frames) ViewerOf(pdf *Frame) ProcessID {
	for _, f := range fs.byID {
		if f.Viewer && f.Parent == pdf {
			return f.Process
		}
	}
	return MainProcess
}

func (fs *Frames) ensure(id, parent FrameID, process ProcessID) *Frame {
	f := fs.byID[id]
	if f == nil {
		fs.made++
		f = &Frame{ID: id, Process: process, Serial: fs.made}
		fs.byID[id] = f
		for _, early := range fs.byID {
			if early.Parent == nil && early.parentID == id {
				early.Parent = f
			}
		}
	}
	if f.Parent == nil && parent != "" {
		f.parentID, f.Parent = parent, fs.byID[parent]
	}
	return f
}

// FrameInfo describes a frame and its document.
type FrameInfo struct {
	Process     ProcessID
	ID          FrameID
	Parent      FrameID
	Name        string
	URL         string // that was asked for, if the frame shows an error page
	Fragment    string // with its #, if URL leaves it out
	PDF, Viewer bool
}

func (info FrameInfo) isMain() bool { return info.Process == MainProcess && info.Parent == "" }

// show records the document that a frame now holds.
func (f *Frame) show(info FrameInfo) {
	f.Process, f.Name, f.PDF, f.Viewer = info.Process, info.Name, info.PDF, info.Viewer
	f.URL = info.URL + info.Fragment
	switch served := site.Of(info.URL); {
	case info.Viewer: // Whether it may be seen is up to the frames around it.
		f.Site = site.Blank
	case served.Known():
		f.Site = served
	case f.Parent != nil && (!f.Site.Owned() || info.URL == "about:srcdoc"):
		f.Site = f.Parent.Site
	case info.Parent != "" || strings.HasPrefix(info.URL, "blob:"):
		// It may have sent itself to data: or about:blank, so it stays with the site that it came from.
		if !f.Site.Owned() {
			f.Site = site.Opaque
		}
	case info.URL == "" || info.URL == ":" || strings.HasPrefix(info.URL, "about:") || strings.HasPrefix(info.URL, "data:"):
		f.Site = site.Blank
	default:
		f.Site = site.Opaque
	}
}

// FrameListed is a frame that the driver found when it looked. Events about the frame outrank it.
type FrameListed struct{ FrameInfo }

func (e FrameListed) apply(t *Tab, _ time.Time) {
	f := t.Frames.ensure(e.ID, e.Parent, e.Process)
	// The process around a frame that is moving out of it may still list its old, blank document.
	if !f.told && (f.Process == e.Process || t.Frames.processes[f.Process] != e.Process) {
		f.show(e.FrameInfo)
	}
	if e.isMain() {
		t.Frames.Main = f
	}
}

// FrameAdded is a new child frame, which is blank and so belongs to its parent's site.
type FrameAdded struct {
	Process    ProcessID
	ID, Parent FrameID
}

func (e FrameAdded) apply(t *Tab, _ time.Time) {
	if f := t.Frames.ensure(e.ID, e.Parent, e.Process); !f.Site.Owned() && f.Parent != nil {
		f.Site = f.Parent.Site
	}
}

// FrameCommitted is a frame's new document.
type FrameCommitted struct {
	FrameInfo
	Loader   RequestID
	Restored bool // by Back, as it was left
}

func (e FrameCommitted) apply(t *Tab, _ time.Time) {
	f := t.Frames.ensure(e.ID, e.Parent, e.Process)
	left := f.Site
	t.dropDocument(f, e.Restored)
	f.show(e.FrameInfo)
	f.Navigation.commit(e.Restored)
	if e.isMain() {
		t.Frames.Main, t.Frames.Unlisted, t.Modals.Chooser = f, e.Restored, nil
		t.Modals.pageReplaced(e.Loader, f.Site == left)
		t.Console.pageStart = t.Console.total
		t.Requests.newPage(e.Loader)
	}
}

// FrameRemoved is a frame that has left a process: for good, or else Moving to another.
type FrameRemoved struct {
	Process ProcessID
	ID      FrameID
	Moving  bool
}

func (e FrameRemoved) apply(t *Tab, _ time.Time) {
	f := t.Frames.Get(e.ID)
	if f == nil || e.Moving && f.Process != e.Process {
		return
	}
	if t.dropDocument(f, false); !e.Moving {
		delete(t.Frames.byID, f.ID)
	}
}

// ProcessStarted is a frame that has got a process of its own.
type ProcessStarted struct {
	FrameInfo
	Within ProcessID
}

func (e ProcessStarted) apply(t *Tab, _ time.Time) {
	t.Frames.processes[e.Process] = e.Within
	f := t.Frames.ensure(e.ID, e.Parent, e.Process)
	t.dropDocument(f, false)
	f.Process, f.told, f.Site = e.Process, false, cmp.Or(site.Of(e.URL), t.Requests.arrivingIn(e.ID), f.Site)
}

// ProcessEnded takes a process's frames and requests with it.
type ProcessEnded struct{ Process ProcessID }

func (e ProcessEnded) apply(t *Tab, _ time.Time) {
	if e.Process != MainProcess {
		t.endProcess(e.Process)
	}
}

// endProcess ends the processes inside too, of which browsers say nothing.
func (t *Tab) endProcess(process ProcessID) {
	delete(t.Frames.processes, process)
	t.Requests.abandon(process)
	for inner, outer := range t.Frames.processes {
		if outer == process {
			t.endProcess(inner)
		}
	}
	for _, f := range t.Frames.byID {
		if f.Process == process {
			t.dropDocument(f, false)
			delete(t.Frames.byID, f.ID)
		}
	}
}

// dropDocument forgets a frame's document and the frames inside it. Those in other processes
// of a page that Back restores are announced before the page itself, and are kept.
func (t *Tab) dropDocument(f *Frame, keepRemote bool) {
	f.Generation++
	f.told, f.identified = true, false
	t.Tools.drop(func(tool Tool) bool { return tool.Frame == f.ID })
	for _, child := range t.Frames.byID {
		if child.Parent == f && (!keepRemote || child.Process == f.Process) {
			delete(t.Frames.byID, child.ID)
			t.dropDocument(child, false)
		}
	}
}
