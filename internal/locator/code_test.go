package locator

import "testing"

func TestCallsAsJavaScript(t *testing.T) {
	for want, call := range map[string]Call{
		`await page.reload();`:                              {Method: "reload"},
		`await page.keyboard.type('it\'s \\ \n\u2028');`:    {On: "keyboard", Method: "type", Args: []any{"it's \\ \n\u2028"}},
		`await page.keyboard.type(process.env['A\'']);`:     {On: "keyboard", Method: "type", Args: []any{Env("A'")}},
		`await page.a().dragTo(page.b(), { steps: 2 });`:    {On: "a()", Method: "dragTo", Args: []any{Code("b()"), Options{"steps", 2}}},
		`await expect(page.a()).toHaveValues(["x","\"y"]);`: {On: "a()", Method: "toHaveValues", Args: []any{[]string{"x", `"y`}}, Expect: true},
	} {
		if got := call.JavaScript(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
