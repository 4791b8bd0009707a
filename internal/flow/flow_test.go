package flow

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/dop251/goja/parser"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/mcpextension/mcp-extension/internal/journal"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

func did(on, method string, args ...any) journal.Entry {
	return journal.Entry{Tab: "t1", Outcome: journal.OK, Replay: journal.Replay{Calls: []locator.Call{{On: on, Method: method, Args: args}}}}
}

func byRef(entry journal.Entry) journal.Entry {
	entry.Replay.Refs = []*locator.Target{{Code: entry.Replay.Calls[0].On}}
	return entry
}

func second(n int) time.Time { return time.Unix(int64(n), 0) }

// write gives the entries a second each, from 0.
func write(options Options, entries ...journal.Entry) (Flow, error) {
	for i := range entries {
		entries[i].Start = second(i)
	}
	options.Redact = strings.NewReplacer("hunter22", "<secret>BANK</secret>").Replace
	options.HasSecret = func(name string) bool { return name == "BANK" }
	return Write(entries, options)
}

func check(t *testing.T, want string, options Options, entries ...journal.Entry) Flow {
	t.Helper()
	written, err := write(options, entries...)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff("async (page, args) => {"+strings.ReplaceAll(want, "\t", "  ")+"\n}\n", written.Source); diff != "" {
		t.Error(diff)
	}
	return written
}

func TestLooksAndFailuresAreLeftOut(t *testing.T) {
	failed, look := did("getByText('Gone')", "click"), did("", "evaluate", journal.Source("() => document.title"))
	failed.Outcome, look.Replay.From = journal.Failed, "https://shop.test/cart"
	written := check(t, `
	if (page.url() !== 'https://shop.test/cart') await page.goto('https://shop.test/cart');
	await page.evaluate(() => cart.clear());
	await page.getByRole('button', { name: 'Pay', exact: true }).click({ button: 'right', position: { x: 1, y: -2.5 } });
	await page.getByRole('link', { name: /it's/i }).nth(-1).click();`, Options{},
		look, failed, journal.Entry{Action: "add route", Outcome: journal.OK}, did("", "evaluate", journal.Source("() => cart.clear()")),
		byRef(did("getByRole('button', { name: 'Pay' })", "click",
			locator.Options{"button", "right", "position", map[string]float64{"x": 1, "y": -2.5}})),
		did(`getByRole("link",{"name": /it's/i}).nth(-1)`, "click"))
	if written.Steps != 3 || !strings.Contains(fmt.Sprint(written.Notes), "add route") {
		t.Errorf("got %+v", written)
	}
}

func TestParameters(t *testing.T) {
	check(t, `
	await page.goto('https://shop.test/orders/' + encodeURIComponent(args.order) + '/Add?q=' + encodeURIComponent(args.item));
	await page.getByLabel('Add').fill(args.item);
	await page.getByRole('button', { name: 'Add' }).click();
	await page.getByRole('row').filter({ has: page.getByText(args.order, { exact: true }) }).getByRole('checkbox').click();
	await page.getByRole('option', { name: args['ship to'], exact: true }).click();
	await page.locator('#file').setInputFiles([args.scan, 'b.pdf']);`,
		Options{Workspace: "/home", Parameters: map[string]string{"item": "Add", "order": "17", "ship to": "Oslo", "scan": "in/a.pdf"}},
		did("", "goto", "https://shop.test/orders/17/Add?q=Add"),
		did("getByLabel('Add')", "fill", "Add"),
		did("getByRole('button', { name: 'Add' })", "click"),
		did("getByRole('row').filter({ has: page.getByText('17', { exact: true }) }).getByRole('checkbox')", "click"),
		did("getByRole('option', { name: 'Oslo' })", "click"),
		did("locator('#file')", "setInputFiles", []string{"/home/in/a.pdf", "/home/b.pdf"}))
}

func TestDialogsAndPopupsGoWithWhatOpenedThem(t *testing.T) {
	inPopup, inOther := did("locator('#name')", "fill", "Eve"), did("", "goto", "https://b.test/")
	inPopup.Tab, inPopup.Replay.Opener, inPopup.Replay.Opened, inOther.Tab = "t2", "t1", second(4).Add(time.Millisecond), "t3"
	check(t, `
	await Promise.all([
		page.waitForEvent('dialog').then(dialog => Promise.all([page.waitForEvent('dialog').then(dialog => dialog.dismiss()), `+
		`dialog.accept(args.why)])),
		page.locator('#delete').click(),
	]);
	const [page2] = await Promise.all([
		page.waitForEvent('popup'),
		page.locator('#add').click(),
	]);
	await page.getByText('Wait').waitFor();
	await page2.locator('#name').fill('Eve');
	const page3 = await page.context().newPage();
	await page3.goto('https://b.test/');`, Options{Last: 5, Parameters: map[string]string{"why": "old"}},
		did("", "goto", "https://a.test/"), did("locator('#delete')", "click"), did(journal.OnDialog, "accept", "old"),
		did(journal.OnDialog, "dismiss"), did("locator('#add')", "click"), did("getByText('Wait')", "waitFor"), inPopup, inOther)
}

func TestSecretsAreNamedAndNotHeld(t *testing.T) {
	check(t, `
	const PASSWORD = secret('PASSWORD');
	const PASSWORD_2 = secret('PASSWORD_2');
	const BANK = secret('BANK');
	const secret_my$2dpin = secret('my-pin');
	await page.locator('#old').fill(PASSWORD);
	await page.locator('#new').fill(PASSWORD_2);
	await page.locator('#old').fill(PASSWORD);
	await page.keyboard.type(BANK);
	await page.keyboard.type(secret_my$2dpin);
	throw new Error('Write this step by hand, since a secret is part of a longer text: `+
		`await page.goto(\'https://a.test/?k=<secret>BANK</secret>\');');
	throw new Error('Write this step by hand, since no script can do it: await run page tool;');`, Options{},
		did("locator('#old')", "fill", locator.Env("PASSWORD")), did("locator('#new')", "fill", locator.Env("PASSWORD")),
		did("locator('#old')", "fill", locator.Env("PASSWORD")), did("keyboard", "type", "hunter22"),
		did("keyboard", "type", locator.Env("my-pin")), did("", "goto", "https://a.test/?k=hunter22"), did(journal.ByHand, "run page tool"))
}

func TestWhatCannotBeSavedIsRefused(t *testing.T) {
	for want, options := range map[string]Options{
		"between 1 and 1":  {Last: 2},
		"too long":         {Partial: true},
		`parameter "item"`: {Parameters: map[string]string{"item": "mil"}},
		"the same value":   {Parameters: map[string]string{"a": "milk", "b": "milk"}},
		"needs a name":     {Parameters: map[string]string{"a": ""}},
	} {
		if _, err := write(options, did("locator('#a')", "fill", "milk")); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnyTextStaysText(t *testing.T) {
	awkward := rapid.StringOf(rapid.RuneFrom([]rune("'\"`\\/*${}();:\n\r\u2028 aé😀")))
	rapid.Check(t, func(t *rapid.T) {
		text, name := "x"+awkward.Draw(t, "text"), "n"+awkward.Draw(t, "name")
		written, err := write(Options{Parameters: map[string]string{name: "milk"}},
			byRef(did("getByText("+locator.Literal(text)+")", "fill", text)), did("keyboard", "type", "milk"))
		if err != nil {
			t.Fatal(err)
		}
		if _, err := parser.ParseFile(nil, "", written.Source, 0); err != nil {
			t.Fatalf("%v in %s", err, written.Source)
		}
		want := "getByText(" + locator.Literal(text) + ", { exact: true }).fill(" + locator.Literal(text) + ");"
		if _, required := Needs(written.Source); !strings.Contains(written.Source, want) || !cmp.Equal(required, []string{name}) {
			t.Fatalf("%q are needed by %s", required, written.Source)
		}
	})
}

func TestNeeds(t *testing.T) {
	for source, want := range map[string]string{
		"async (page, args) => { fill(args.a); /* args.b */ f('args.c', x.args.d, `${args['e f']}`) }": "[a e f] [a e f]",
		"// (one, two)\nasync function (p, row) { if (row.a) f(row.a); f(row.b ?? 1, /'/, row.c) }":    "[a b c] [c]",
		"async (page, { a, b = 1, c: d }) => f(a, { e })":                                              "[a b c] [a c]",
		"async page => f(x, args) + args.a":                                                            "[] []",
		"(":                                                                                            "[] []",
		"(a,":                                                                                          "[] []",
		"":                                                                                             "[] []",
	} {
		if got := fmt.Sprint(Needs(source)); got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
}

func TestOnlyPlainReadsAreLooks(t *testing.T) {
	for source, want := range map[string]bool{
		"e => e.textContent": true, "() => { const all = [...document.querySelectorAll('a')]; return all.map(a => a.href) }": true,
		"e => e.value === 'x = 1'": true, "e => e.value = 1": false, "e => e.n += 1": false, "e => e.click()": false,
		"() => window['go']()": false, "() => delete a.b": false,
	} {
		if onlyLooks(source) != want {
			t.Errorf("%s: want %t", source, want)
		}
	}
}

func TestNearestShowsWhatTookTheStepsPlace(t *testing.T) {
	snapshot := strings.Repeat("- link \"Home\" [ref=e1]\n", 50) + "- alert: Out of stock\n- button \"Delete all\" [ref=e9]\n"
	got := Nearest(snapshot, `cannot click getByRole("button",{"name": "Add"}): no element matches`)
	if diff := cmp.Diff([]string{"- alert: Out of stock", `- button "Delete all"`}, got[maxNearest-2:]); diff != "" {
		t.Error(diff)
	}
}

func TestParametersReachPhrasesAndCheckboxes(t *testing.T) {
	check(t, `
	await page.getByLabel('Name').fill(args.name);
	await page.getByLabel('Private').setChecked(args.private);
	await page.getByLabel('Terms').setChecked(true);
	await page.getByRole('button', { name: 'Approve ' + args.name + '?' }).click();
	await page.getByText('Annual plan').click();
	await page.waitForURL(url => url.href.includes('/orders'));`,
		Options{Parameters: map[string]string{"name": "Ann", "private": "true"}},
		did("getByLabel('Name')", "fill", "Ann"),
		did("getByLabel('Private')", "setChecked", true), did("getByLabel('Terms')", "setChecked", true),
		did("getByRole('button', { name: 'Approve Ann?' })", "click"), did("getByText('Annual plan')", "click"),
		did("", "waitForURL", journal.URLWith("/orders")))
}

func TestArgumentsAreNeededThoughUnpackedOrCompared(t *testing.T) {
	_, required := Needs(`async (page, args) => { const { item, size = 1 } = args; if (args.kind === 'x') f(item, args.note ?? '') }`)
	if fmt.Sprint(required) != "[item kind]" {
		t.Errorf("got %v", required)
	}
}
