package config

// scope says where a setting has a meaning.
type scope int

const (
	anywhere scope = iota
	launchOnly
	relayOnly // it is about a browser that the relay does not own
)

// setting is one flag, with its environment variables and its key in the config file.
type setting struct {
	name string
	// fallback is the default. Its type is the setting's: bool, int, string, or []string for a list.
	fallback any
	key      string // in Playwright MCP's config file
	choices  string
	scope    scope
	secret   bool
	isPath   bool // in the config file, it starts from that file's folder
	help     string
}

var settings = []setting{
	{name: "extension", fallback: false, key: "extension", scope: relayOnly, help: "work in the user's own browser; this is the default"},
	{name: "config", fallback: "", help: "Playwright MCP config file: JSON, which may have comments, or INI"},
	{name: "browser", fallback: "", key: "browser.browserName",
		help: "only this browser: chrome, msedge, chromium or brave; with launch also firefox or webkit"},
	{name: "profile-dir-name", fallback: "", scope: relayOnly,
		help: "only the profile with this name; a new name goes to the profile that approves"},
	{name: "session-name", fallback: "", key: "sessionName", help: "title of the tab group (the client's name by default)"},
	{name: "session-color", fallback: "blue", key: "sessionColor", choices: "blue red yellow green pink purple cyan orange",
		help: "colour of the tab group and overlay"},
	{name: "no-tab-group", fallback: false, key: "!tabGroup", help: "do not put controlled tabs in a group"},
	{name: "background", fallback: false, key: "background",
		help: "open and select tabs without showing them; always so in the user's browser"},
	{name: "idle-timeout", fallback: -1, key: "timeouts.idle",
		help: "ms without a call before disconnecting; 0 for never (default: never, or an hour for launch --headless)"},
	{name: "detach-after", fallback: 60_000, scope: relayOnly,
		help: "ms without a call before the debugger and its banner go, with tabs and approvals kept; 0 for never"},

	{name: "allowed-origins", fallback: []string{}, key: "network.allowedOrigins",
		help: "the only origins that may be used or requested, separated by ;"},
	{name: "blocked-origins", fallback: []string{}, key: "network.blockedOrigins",
		help: "origins that may not be used or requested, separated by ;"},
	{name: "allow-unrestricted-file-access", fallback: false, key: "allowUnrestrictedFileAccess",
		help: "allow file: URLs, and files outside the workspace"},
	{name: "workspace", fallback: "", isPath: true, key: "workspace",
		help: "folder whose files tools may read and write (default: the client's roots, or the working folder)"},
	{name: "ignore-roots", fallback: false, key: "ignoreRoots", help: "use the working folder as the workspace, not the client's roots"},
	{name: "secrets", fallback: "", help: "dotenv file of secrets, typed by name and hidden in replies"},
	{name: "redact-url-params", fallback: []string{}, key: "redactUrlParams", help: "query parameters to hide in replies"},

	{name: "tools", fallback: "all", choices: "all playwright command",
		help: "offer browser_tool beside the others, leave it out, or offer it alone"},
	{name: "caps", fallback: []string{}, key: "capabilities", help: "more tools: storage, network, vision, testing, pdf, config, devtools"},
	{name: "vision", fallback: false, help: "the same as --caps=vision"},
	{name: "no-webmcp", fallback: false, key: "!webmcp", help: "do not offer the tools that pages register"},
	{name: "snapshot-mode", fallback: "diff", key: "snapshot.mode", choices: "diff brief full none",
		help: "what an action's reply shows of the page"},
	{name: "snapshot-boxes", fallback: false, key: "snapshot.boxes", help: "add each element's box to snapshots"},
	{name: "max-reply-bytes", fallback: 40_000, help: "longest text of a reply"},
	{name: "codegen", fallback: "typescript", key: "codegen", choices: "typescript python java csharp none",
		help: "language of the Playwright code in replies"},
	{name: "console-level", fallback: "info", key: "console.level", choices: "error warning info debug",
		help: "least severe console messages listed by default"},
	{name: "image-responses", fallback: "allow", key: "imageResponses", choices: "allow omit only", help: "whether replies carry images"},
	{name: "file-paths", fallback: "relative", key: "filePaths", choices: "relative absolute",
		help: "how replies name files in the workspace"},
	{name: "output-dir", fallback: "", isPath: true, key: "outputDir",
		help: "folder for screenshots and downloads (default: output in the state folder, and the browser's own for downloads)"},
	{name: "output-max-size", fallback: 0, key: "outputMaxSize",
		help: "bytes of screenshots and other product-named files to keep; 0 for all"},
	{name: "save-session", fallback: false, key: "saveSession", help: "keep every reply in a file in the output folder"},

	{name: "timeout-action", fallback: 5000, key: "timeouts.action", help: "ms to wait for an element"},
	{name: "timeout-navigation", fallback: 60_000, key: "timeouts.navigation", help: "ms to wait for a page"},
	{name: "timeout-settle", fallback: 500, key: "timeouts.settle",
		help: "longest timer, in ms, that an action waits for; it waits six times that in all"},
	{name: "test-id-attribute", fallback: "data-testid", key: "testIdAttribute", help: "attribute of getByTestId"},
	{name: "init-page", fallback: []string{}, isPath: true, key: "browser.initPage",
		help: "module whose default export is run on each tab's page, as a script"},
	{name: "init-script", fallback: []string{}, isPath: true, key: "browser.initScript",
		help: "JavaScript files to run before each page's own scripts"},
	{name: "viewport-size", fallback: "", key: "browser.contextOptions.viewport", help: "size of the viewport, such as 1280x720"},
	{name: "block-service-workers", fallback: false, key: "browser.contextOptions.serviceWorkers", help: "send requests past service workers"},

	{name: "device", fallback: "", help: `device to emulate, such as "iPhone 15": its viewport, screen, touch and user agent`},
	{name: "mobile", fallback: false, help: "emulate a phone, the Pixel 10"},
	{name: "screen-size", fallback: "", key: "browser.contextOptions.screen", help: "size of the screen, such as 1920x1080"},
	{name: "device-scale-factor", fallback: "", key: "browser.contextOptions.deviceScaleFactor", help: "device pixels to a CSS pixel"},
	{name: "mobile-layout", fallback: false, key: "browser.contextOptions.isMobile", help: "lay pages out by their viewport tag"},
	{name: "touch", fallback: false, key: "browser.contextOptions.hasTouch", help: "tell pages that there is a touch screen"},
	{name: "color-scheme", fallback: "", key: "browser.contextOptions.colorScheme", choices: "light dark no-preference",
		help: "colour scheme that pages are told of"},
	{name: "reduced-motion", fallback: "", key: "browser.contextOptions.reducedMotion", choices: "reduce no-preference",
		help: "preference about motion that pages are told of"},
	{name: "user-agent", fallback: "", key: "browser.contextOptions.userAgent", help: "user agent string, for approved sites"},
	{name: "locale", fallback: "", key: "browser.contextOptions.locale", help: "language for approved sites, such as de-DE"},
	{name: "timezone", fallback: "", key: "browser.contextOptions.timezoneId", help: "time zone for approved sites, such as Europe/Berlin"},
	{name: "geolocation", fallback: "", key: "browser.contextOptions.geolocation",
		help: "latitude, longitude and accuracy in metres for approved sites, such as 52.52,13.4; a site still needs the permission"},
	{name: "extra-header", fallback: []string{}, key: "browser.contextOptions.extraHTTPHeaders", secret: true,
		help: `header for requests from and to approved sites, as "Name: value"`},
	{name: "grant-permissions", fallback: []string{}, key: "browser.contextOptions.permissions",
		help: "permissions for every site, such as geolocation; not in your own browser"},

	{name: "port", fallback: -1, key: "server.port", help: "serve HTTP on this port instead of stdio; 0 picks one"},
	{name: "host", fallback: "localhost", key: "server.host", help: "address to serve HTTP on; any but loopback needs --token"},
	{name: "allowed-hosts", fallback: []string{}, key: "server.allowedHosts", help: "accepted Host headers, or *"},
	{name: "token", fallback: "", secret: true, help: "bearer token for HTTP clients; stored grants apply only with one"},
	{name: "shared-browser-context", fallback: false, key: "sharedBrowserContext", help: "HTTP clients share their tabs and idle timer"},
	{name: "ping-timeout-ms", fallback: 5000, help: "ms in which an HTTP client must answer a ping; 0 for no pings"},
	{name: "session-timeout-ms", fallback: 1_800_000, help: "ms after which a silent HTTP client's session expires"},

	{name: "cdp-endpoint", fallback: "", key: "browser.cdpEndpoint", scope: relayOnly, secret: true,
		help: "use the browser at this debugging address, with no prompts"},
	{name: "endpoint", fallback: "", key: "browser.remoteEndpoint", scope: relayOnly, secret: true,
		help: "use the browser at this address, whether it speaks CDP or WebDriver BiDi, with no prompts"},
	{name: "cdp-header", fallback: []string{}, key: "browser.cdpHeaders", scope: relayOnly, secret: true,
		help: `header for that address, as "Name: value"`},
	{name: "cdp-timeout", fallback: 30_000, key: "browser.cdpTimeout", scope: relayOnly, help: "ms to wait for that address"},
	{name: "bidi-endpoint", fallback: "", scope: relayOnly, secret: true,
		help: "use the Firefox at this ws:// or marionette:// address, with no prompts"},
	{name: "debug", fallback: false, help: "write a debug log, with no secrets, to logs in the state folder"},

	{name: "headless", fallback: false, key: "browser.launchOptions.headless", scope: launchOnly, help: "show no window"},
	{name: "isolated", fallback: false, key: "browser.isolated", scope: launchOnly, help: "start from an empty profile, and throw it away"},
	{name: "user-data-dir", fallback: "", isPath: true, key: "browser.userDataDir", scope: launchOnly,
		help: "profile folder (default: one for each workspace)"},
	{name: "storage-state", fallback: "", isPath: true, key: "browser.contextOptions.storageState", scope: launchOnly,
		help: "cookies, local storage and IndexedDB to start with"},
	{name: "executable-path", fallback: "", isPath: true, key: "browser.launchOptions.executablePath", scope: launchOnly,
		help: "the browser's program"},
	{name: "browser-arg", fallback: []string{}, key: "browser.launchOptions.args", scope: launchOnly, help: "a flag for the browser itself"},
	{name: "proxy-server", fallback: "", key: "browser.launchOptions.proxy.server", scope: launchOnly, secret: true,
		help: "proxy, such as http://proxy:3128"},
	{name: "proxy-bypass", fallback: "", key: "browser.launchOptions.proxy.bypass", scope: launchOnly, help: "domains that skip the proxy"},
	{name: "ignore-https-errors", fallback: false, key: "browser.contextOptions.ignoreHTTPSErrors", scope: launchOnly,
		help: "accept any certificate"},
	{name: "sandbox", fallback: false, scope: launchOnly, help: "use the browser's sandbox even as root"},
	{name: "no-sandbox", fallback: false, key: "!browser.launchOptions.chromiumSandbox", scope: launchOnly,
		help: "turn the browser's sandbox off"},
}
