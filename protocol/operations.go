package protocol

// Requests from the relay, with their parameters and results.
const (
	OpBegin          = "begin"   // Identity → Leases
	OpEnd            = "end"     //
	OpAsk            = "ask"     // Question → Answer
	OpDismiss        = "dismiss" //
	OpResume         = "resume"  // Resume → Resumed
	OpOpen           = "open"    // Open → Tab
	OpAttach         = "attach"  // → Attached
	OpDetach         = "detach"  //
	OpInfo           = "info"    // → Tab
	OpBlank          = "blank"
	OpShow           = "show"           //
	OpHide           = "hide"           //
	OpRelease        = "release"        //
	OpClose          = "close"          //
	OpReadClipboard  = "readClipboard"  // → Text
	OpWriteClipboard = "writeClipboard" // Text
	OpReadDownload   = "readDownload"   // Range → Chunk
)

// Events from the extension, with their parameters.
const (
	EventTabAdded   = "tabAdded"   // Tab
	EventTabRemoved = "tabRemoved" //
	EventDetached   = "detached"   //
	EventStopped    = "stopped"    //
	EventDownload   = "download"   // Download
)

// Identity is how a session presents itself to the user.
type Identity struct {
	Client    string `json:"client"`
	Workspace string `json:"workspace"`
	Label     string `json:"label"`
	Color     string `json:"color"`
	Group     bool   `json:"group"`
	// Reach says which files the agent may use: folder (the workspace), folders (others too), home or disk.
	Reach string `json:"reach,omitzero"`
}

// Leases lists the tabs that a session still holds, which matters after a dropped socket.
type Leases struct {
	Tabs    []Tab `json:"tabs"`
	Stopped bool  `json:"stopped"`
}

// Tab describes a leased tab. Its ID stays the same when the browser discards and restores it.
type Tab struct {
	ID      int    `json:"id"`
	URL     string `json:"url"`
	Title   string `json:"title"`
	Lent    bool   `json:"lent"`    // the user's own, as opposed to one that the session opened
	Visible bool   `json:"visible"` // in front, in a window that is not minimised
	Opener  int    `json:"opener,omitzero"`
	Shared  string `json:"shared,omitzero"` // the site it showed when the user shared it from the popup
}

// Kind is what a Question is about.
type Kind string

// The kinds of question.
const (
	KindTab       Kind = "tab"
	KindSite      Kind = "site"
	KindClipboard Kind = "clipboard"
	KindHelp      Kind = "help"
	KindAction    Kind = "action"
	KindMarks     Kind = "marks"
)

// Question is what the approval page asks.
type Question struct {
	Kind    Kind   `json:"kind"`
	Site    string `json:"site,omitzero"`
	Tab     int    `json:"tab,omitzero"` // to preselect, or to hand over for help
	Message string `json:"message,omitzero"`
	Picture string `json:"picture,omitzero"` // to be marked: a JPEG in base64
	// OnceOnly hides "Always allow" from a client whose stored grants would not apply.
	OnceOnly bool `json:"onceOnly,omitzero"`
	// Shared means that any program on the machine can use what the user allows.
	Shared bool `json:"shared,omitzero"`
	// Terms says that the relay knows Hour, Day, Never and AskEach. One that does not must never be offered them.
	Terms bool `json:"terms,omitzero"`
	// Current means that the session's first call names no address, so it is about the page that the user is on.
	Current bool   `json:"current,omitzero"`
	Never   string `json:"never,omitzero"` // the never-list, with spaces between its entries
	Action  Action `json:"action,omitzero"`
}

// Action is a step that waits for the user's word.
type Action struct {
	Name    string `json:"name"`
	Element string `json:"element,omitzero"` // as the page names it, not as the agent does
	Details string `json:"details,omitzero"`
	Picture string `json:"picture,omitzero"` // a JPEG in base64
	// Outline is the element's left, top, width and height, as parts of the picture's.
	Outline [4]float64 `json:"outline,omitzero"`
}

// Decision is the button that the user pressed.
type Decision string

// The decisions.
const (
	Once   Decision = "once"
	Hour   Decision = "hour"
	Day    Decision = "day"
	Always Decision = "always"
	Deny   Decision = "deny"
	Never  Decision = "never" // deny, and put the site on the never-list
)

// Scope is how far the user widened an approval.
type Scope string

// The scopes.
const (
	ScopeOrigin     Scope = "origin"
	ScopeSubdomains Scope = "subdomains"
	ScopeAll        Scope = "all"
)

// Answer is the user's reply to a Question.
type Answer struct {
	Decision Decision `json:"decision"`
	Scope    Scope    `json:"scope,omitzero"`
	ReadOnly bool     `json:"readOnly,omitzero"`
	AskEach  bool     `json:"askEach,omitzero"`
	Tab      *Tab     `json:"tab,omitzero"`   // the picked tab; none means "New tab"
	Site     string   `json:"site,omitzero"`  // the site shown beside the picked tab
	Marks    string   `json:"marks,omitzero"` // JSON: {marks: [{x, y, width, height, note}], comment}
}

// Resume admits a session on the strength of a stored grant.
type Resume struct {
	Tab int    `json:"tab,omitzero"`
	Run string `json:"run,omitzero"`
}

// Resumed holds the remembered tab, unless it is gone or taken.
type Resumed struct {
	Tab *Tab `json:"tab,omitzero"`
}

// Open asks for a new blank tab.
type Open struct {
	Foreground bool `json:"foreground"`
}

// Attached says what it took to attach.
type Attached struct {
	Note string `json:"note,omitzero"`
	// Private is set when the user had the tab in between, so the page's logs must be dropped.
	Private bool `json:"private,omitzero"`
}

// Text wraps a single string.
type Text struct {
	Text string `json:"text"`
}

// Download is the end of a download that a leased tab began.
type Download struct {
	GUID  string `json:"guid"` // as in Page.downloadWillBegin
	Path  string `json:"path,omitzero"`
	Size  int64  `json:"size,omitzero"`
	Error string `json:"error,omitzero"`
}

// Range asks for the part of a download that starts at Offset.
type Range struct {
	GUID   string `json:"guid"`
	Offset int64  `json:"offset"`
}

// Chunk is a part of a file; an empty one is the end.
type Chunk struct {
	Data []byte `json:"data"`
}
