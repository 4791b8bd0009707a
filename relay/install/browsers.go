package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/managed"
)

// Browser is a browser that the native host can be registered with.
type Browser struct {
	Name string
	// DataDir is its user data folder, which exists once it has run.
	DataDir string
	// RegistryKey is where it looks for hosts on Windows, below HKEY_CURRENT_USER.
	RegistryKey string
}

// brand is one channel of a browser.
type brand struct {
	name string
	// Its folder on each system, or nothing if it is not made for that one.
	linux, darwin, windows string
	// Its program on Linux, and its bundle on macOS.
	command, bundle string
}

var brands = []brand{
	{"Chrome", "google-chrome", "Google/Chrome", "Google/Chrome", "google-chrome-stable", "Google Chrome"},
	{"Edge", "microsoft-edge", "Microsoft Edge", "Microsoft/Edge", "microsoft-edge-stable", "Microsoft Edge"},
	{"Brave", brave, brave, brave, "brave-browser", "Brave Browser"},
	{"Chromium", "chromium", "Chromium", "Chromium", "chromium", "Chromium"},
	{"Chrome Beta", "google-chrome-beta", "Google/Chrome Beta", "Google/Chrome Beta", "google-chrome-beta", "Google Chrome Beta"},
	{"Chrome Dev", "google-chrome-unstable", "Google/Chrome Dev", "Google/Chrome Dev", "google-chrome-unstable", "Google Chrome Dev"},
	{"Chrome Canary", "google-chrome-canary", "Google/Chrome Canary", "Google/Chrome SxS", "google-chrome-canary", "Google Chrome Canary"},
	{"Edge Beta", "microsoft-edge-beta", "Microsoft Edge Beta", "Microsoft/Edge Beta", "microsoft-edge-beta", "Microsoft Edge Beta"},
	{"Edge Dev", "microsoft-edge-dev", "Microsoft Edge Dev", "Microsoft/Edge Dev", "microsoft-edge-dev", "Microsoft Edge Dev"},
	{"Edge Canary", "", "Microsoft Edge Canary", "Microsoft/Edge SxS", "", "Microsoft Edge Canary"},
	{"Brave Beta", brave + "-Beta", brave + "-Beta", brave + "-Beta", "brave-browser-beta", "Brave Browser Beta"},
	{"Brave Nightly", brave + "-Nightly", brave + "-Nightly", brave + "-Nightly", "brave-browser-nightly", "Brave Browser Nightly"},
	{"Vivaldi", "vivaldi", "Vivaldi", "Vivaldi", "vivaldi-stable", "Vivaldi"},
	{"Arc", "", "Arc/User Data", "Packages/TheBrowserCompany.Arc_ttt1ap7aakyb4/LocalCache/Local/Arc", "", "Arc"},
}

const brave = "BraveSoftware/Brave-Browser"

// family is what the channels of one browser share.
type family struct {
	hostsKey string // on Windows, below Software
	policies managed.Vendor
	// On macOS and Windows, some of its releases look for hosts only where Chrome does.
	followsChrome bool
}

func familyOf(b Browser) family {
	switch name, _, _ := strings.Cut(b.Name, " "); name {
	case "Edge":
		return family{`Microsoft\Edge`, managed.Vendor{Folder: "opt/edge", Domain: "com.microsoft.Edge", Key: `Microsoft\Edge`}, false}
	case "Brave":
		policies := managed.Vendor{Folder: "brave", Domain: "com.brave.Browser", Key: `BraveSoftware\Brave`}
		return family{`BraveSoftware\Brave-Browser`, policies, true}
	case "Chromium":
		return family{"Chromium", managed.Vendor{Folder: "chromium", Domain: "org.chromium.Chromium", Key: "Chromium"}, false}
	case "Vivaldi":
		return family{"Vivaldi", managed.Vendor{Folder: "vivaldi", Domain: "com.vivaldi.Vivaldi", Key: "Vivaldi"}, true}
	case "Arc":
		return family{`Google\Chrome`, managed.Vendor{Domain: "company.thebrowser.Browser", Key: "Arc"}, true}
	default:
		return family{`Google\Chrome`, managed.Vendor{Folder: "opt/chrome", Domain: "com.google.Chrome", Key: `Google\Chrome`}, false}
	}
}

// Browsers lists the supported browsers of this system, installed or not.
func Browsers() []Browser {
	base, _ := os.UserConfigDir()
	if runtime.GOOS == "windows" {
		base = os.Getenv("LOCALAPPDATA")
	}
	return browsersOn(runtime.GOOS, base)
}

func browsersOn(system, base string) (browsers []Browser) {
	for _, b := range brands {
		switch {
		case system == "windows":
			key := `Software\` + familyOf(Browser{Name: b.name}).hostsKey + `\NativeMessagingHosts`
			browsers = append(browsers, Browser{b.name, filepath.Join(base, b.windows, "User Data"), key})
		case system == "darwin":
			browsers = append(browsers, Browser{Name: b.name, DataDir: filepath.Join(base, b.darwin)})
		case b.linux != "":
			browsers = append(browsers, Browser{Name: b.name, DataDir: filepath.Join(base, b.linux)})
		}
	}
	return browsers
}

// present picks the browsers that have run or, in a new account, those that are installed.
func present(system string, known []Browser) []Browser {
	if ran := slices.DeleteFunc(slices.Clone(known), func(b Browser) bool { return !hasRun(system, b) }); len(ran) > 0 {
		return ran
	}
	return slices.DeleteFunc(slices.Clone(known), func(b Browser) bool { return !isInstalled(system, b) })
}

func hasRun(system string, b Browser) bool {
	entries, err := os.ReadDir(b.DataDir)
	madeForOthers := system == "darwin" && b.Name == "Chrome" && len(entries) == 1 && entries[0].Name() == hostsFolder
	return err == nil && !madeForOthers
}

func isInstalled(system string, b Browser) bool {
	i := slices.IndexFunc(brands, func(known brand) bool { return known.name == b.Name })
	switch {
	case i < 0:
		return false
	case system == "windows":
		return slices.ContainsFunc([]string{"ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"}, func(variable string) bool {
			return exists(filepath.Join(os.Getenv(variable), brands[i].windows, "Application"))
		})
	case system == "darwin":
		bundle := filepath.Join("/Applications", brands[i].bundle+".app")
		return exists(bundle) || exists(filepath.Join(os.Getenv("HOME"), bundle))
	default:
		_, err := exec.LookPath(brands[i].command)
		return err == nil
	}
}

// withChrome adds Chrome, which is the first of the known browsers, if one of the others looks for hosts where that does.
func withChrome(system string, browsers, known []Browser) []Browser {
	follows := slices.ContainsFunc(browsers, func(b Browser) bool { return familyOf(b).followsChrome })
	if follows && system != "linux" && !slices.Contains(browsers, known[0]) {
		return append(slices.Clone(browsers), known[0])
	}
	return browsers
}

func exists(path string) bool { _, err := os.Stat(path); return err == nil }
