package locator

import (
	"strings"
	"testing"
)

func TestCallsInTheOtherLanguages(t *testing.T) {
	for _, c := range []struct {
		call                 Call
		python, java, csharp string
	}{
		{
			Call{Method: "goto", Args: []any{"/a?b=\"<\\\n"}},
			`page.goto("/a?b=\"<\\\n")`, `page.navigate("/a?b=\"<\\\n");`, `await page.GotoAsync("/a?b=\"<\\\n");`,
		},
		{
			Call{On: `frameLocator('#f').last().getByRole('link', { name: /a\d/i })`, Method: "dblclick"},
			`page.frame_locator("#f").last.get_by_role("link", name=re.compile(r"a\d", re.IGNORECASE)).dblclick()`,
			`page.frameLocator("#f").last().getByRole(AriaRole.LINK, ` +
				`new FrameLocator.GetByRoleOptions().setName(Pattern.compile("a\\d", Pattern.CASE_INSENSITIVE))).dblclick();`,
			`await page.FrameLocator("#f").Last.GetByRole(AriaRole.Link, ` +
				`new() { NameRegex = new Regex("a\\d", RegexOptions.IgnoreCase) }).DblClickAsync();`,
		},
		{
			Call{On: `locator('a').filter({ has: getByText('b') }).or(page.locator('c'))`, Method: "fill", Args: []any{Env("PIN")}},
			`page.locator("a").filter(has=page.get_by_text("b")).or_(page.locator("c")).fill(os.environ["PIN"])`,
			`page.locator("a").filter(new Locator.FilterOptions().setHas(page.getByText("b"))).or(page.locator("c")).fill(System.getenv("PIN"));`,
			`await page.Locator("a").Filter(new() { Has = page.GetByText("b") }).Or(page.Locator("c"))` +
				`.FillAsync(Environment.GetEnvironmentVariable("PIN"));`,
		},
		{
			Call{On: "mouse", Method: "click", Args: []any{1.5, 2, Given("button", "right", "clickCount", 2, "delay", 0)}},
			`page.mouse.click(1.5, 2, button="right", click_count=2)`,
			`page.mouse().click(1.5, 2, new Mouse.ClickOptions().setButton(MouseButton.RIGHT).setClickCount(2));`,
			`await page.Mouse.ClickAsync(1.5, 2, new() { Button = MouseButton.Right, ClickCount = 2 });`,
		},
		{
			Call{On: "locator('a')", Method: "toBeChecked", Args: []any{Options{"checked", false}}, Expect: true},
			`expect(page.locator("a")).to_be_checked(checked=False)`,
			`assertThat(page.locator("a")).isChecked(new LocatorAssertions.IsCheckedOptions().setChecked(false));`,
			`await Expect(page.Locator("a")).ToBeCheckedAsync(new() { Checked = false });`,
		},
		{
			Call{Method: "setViewportSize", Args: []any{Options{"width", 8, "height", 6}}},
			`page.set_viewport_size({"width": 8, "height": 6})`, `page.setViewportSize(8, 6);`, `await page.SetViewportSizeAsync(8, 6);`,
		},
		{
			Call{Method: "emulateMedia", Args: []any{map[string]*string{"media": nil, "contrast": new("no-preference")}}},
			`page.emulate_media(contrast="no-preference", media="null")`,
			`page.emulateMedia(new Page.EmulateMediaOptions().setContrast(Contrast.NO_PREFERENCE).setMedia(null));`,
			`await page.EmulateMediaAsync(new() { Contrast = Contrast.NoPreference, Media = Media.Null });`,
		},
		{
			Call{Variable: "fileChooser", Method: "setFiles", Args: []any{[]string{"a"}}},
			`file_chooser.set_files(["a"])`, `fileChooser.setFiles(new Path[] {Paths.get("a")});`, `await fileChooser.SetFilesAsync(new[] { "a" });`,
		},
		{
			Call{On: "context()", Method: "addCookies", Args: []any{[]Options{{"name", "k", "value", "v", "path", "/"}}}},
			`page.context.add_cookies([{"name": "k", "value": "v", "path": "/"}])`,
			`page.context().addCookies(Arrays.asList(new Cookie("k", "v").setPath("/")));`,
			`await page.Context.AddCookiesAsync(new[] { new Cookie { Name = "k", Value = "v", Path = "/" } });`,
		},
		{
			Call{Method: "route", Args: []any{"**", Handler{Method: "continue"}}},
			`page.route("**", lambda route: route.continue_())`, `page.route("**", route -> route.resume());`,
			`await page.RouteAsync("**", route => route.ContinueAsync());`,
		},
		{
			Call{Function: "page =>\n1;"},
			"# await (page =>\n# 1)(page);", "// await (page =>\n// 1)(page);", "// await (page =>\n// 1)(page);",
		},
	} {
		for language, want := range map[Language]string{Python: c.python, Java: c.java, CSharp: c.csharp, "typescript": c.call.JavaScript()} {
			if got := language.Write(c.call); got != want {
				t.Errorf("%s:\n got %s\nwant %s", language, got, want)
			}
		}
	}
}

// An agent may write anything that Parse takes, and a reply must still be made of it.
func TestEveryTargetCanBeWritten(t *testing.T) {
	for _, text := range []string{
		"getByRole('')", "getByRole('-')", "locator('a', {})", "locator('a').filter()", "getByText(/\"/)", "locator('a').first(page)",
		"locator('a').nth(-1, 2, 3)", "getByRole('é', { checked: 'mixed' })",
	} {
		target, err := Parse(text, "")
		if err != nil {
			t.Fatal(err)
		}
		for _, language := range []Language{Python, Java, CSharp} {
			if got := language.Write(target.Call("hover")[0]); !strings.Contains(strings.ToLower(got), ".hover") {
				t.Errorf("%s in %s: %s", text, language, got)
			}
		}
	}
}
