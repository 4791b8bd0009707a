package tools

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpextension/mcp-extension/relay/page"
)

var verifyTools = inFamily("testing", []*Tool{
	{
		Name: "browser_verify_element_visible", Description: "Check that an element with a role and name is visible.", ReadOnly: true,
		handler: handle(func(ctx context.Context, c *call, args struct {
			Role string `json:"role"`
			Name string `json:"accessibleName"`
		}) error {
			shown, err := c.view.ShowsElement(ctx, []page.Step{{Kind: "role", Value: args.Role, Match: &page.Match{Text: args.Name}}})
			if err == nil && !shown {
				return fmt.Errorf("no visible element has the role %q and the name %q", args.Role, args.Name)
			}
			return c.verified(err, "getByRole(%s, { name: %s })).toBeVisible()", js(args.Role), js(args.Name))
		}),
	},
	{
		Name: "browser_verify_text_visible", Description: "Check that text is visible.", ReadOnly: true,
		handler: handle(func(ctx context.Context, c *call, args struct {
			Text string `json:"text"`
		}) error {
			shown, err := c.view.ShowsText(ctx, args.Text)
			if err == nil && (!shown || args.Text == "") {
				return fmt.Errorf("the text %q is not visible", args.Text)
			}
			return c.verified(err, "getByText(%s).first()).toBeVisible()", js(args.Text))
		}),
	},
	{Name: "browser_verify_list_visible", Description: "Check that a list shows some items.", ReadOnly: true, handler: handle(verifyList)},
	{Name: "browser_verify_value", Description: "Check a field's value.", ReadOnly: true, handler: handle(verifyValue)},
	{
		Name: "browser_generate_locator", Description: "Write a Playwright locator for an element.", ReadOnly: true,
		handler: handle(func(ctx context.Context, c *call, args element) error {
			target, err := c.target(args.Target)
			if err != nil {
				return err
			}
			code, err := c.view.Locator(ctx, target)
			c.reply.result("%s", code)
			return err
		}),
	},
})

func (c *call) verified(err error, code string, args ...any) error {
	if err == nil {
		c.reply.results = []string{"Done"}
		c.reply.code("await expect(page."+code+";", args...)
	}
	return err
}

func verifyList(ctx context.Context, c *call, args struct {
	element
	Items []string `json:"items"`
}) error {
	list, err := c.target(args.Target)
	if err == nil {
		_, err = c.view.Inspect(ctx, list)
	}
	for i := 0; i < len(args.Items) && err == nil; i++ {
		item := &page.Target{Steps: append(slices.Clone(list.Steps), page.Step{Kind: "text", Match: &page.Match{Text: args.Items[i]}})}
		var visible bool
		if _, visible, err = c.view.Count(ctx, item); err == nil && !visible {
			return fmt.Errorf("the list does not show the item %q", args.Items[i])
		}
		err = c.verified(err, "%s).toContainText(%s)", list.Code, js(args.Items[i]))
	}
	return err
}

func verifyValue(ctx context.Context, c *call, args struct {
	Type string `json:"type" enum:"textbox checkbox radio combobox slider"`
	element
	Value string `json:"value" doc:"true or false for a checkbox or radio"`
}) error {
	target, err := c.target(args.Target)
	if err != nil {
		return err
	}
	if args.Type == "checkbox" || args.Type == "radio" {
		checked, err := c.view.Checked(ctx, target)
		if err == nil && strconv.FormatBool(checked) != args.Value {
			return fmt.Errorf("the value is %t, not %s", checked, args.Value)
		}
		return c.verified(err, "%s).toBeChecked({ checked: %t })", target.Code, checked)
	}
	value, err := c.checkValue(ctx, target, args.Value)
	return c.verified(err, "%s).toHaveValue(%s)", target.Code, js(value))
}

// checkValue fails unless a field holds a value, or shows it as its selected option. It returns the value if that may be shown.
func (c *call) checkValue(ctx context.Context, target *page.Target, wanted string) (string, error) {
	state, err := c.view.Inspect(ctx, target)
	if err != nil {
		return "", err
	}
	value, err := c.view.Value(ctx, target)
	expected, _ := c.Secret(wanted)
	matches := value == expected || !state.Editable && strings.TrimSpace(value) == expected || slices.Contains(state.Labels, expected)
	if state.Secret {
		value, wanted = "(hidden)", "(hidden)"
	}
	if err == nil && !matches {
		err = fmt.Errorf("the value is %.200q, not %q", value, wanted)
	}
	return value, err
}
