package tools

import (
	"context"

	"github.com/mcpextension/mcp-extension/internal/action"
)

var verifyTools = inFamily("testing", []*Tool{
	{
		Name: "browser_verify_element_visible", Description: "Check that an element with a role and name is visible.", ReadOnly: true,
		handler: handle(func(ctx context.Context, c *call, args struct {
			Role string `json:"role"`
			Name string `json:"accessibleName"`
		}) error {
			return c.verified(run(ctx, c, action.VerifyElement, action.Named{Role: args.Role, Name: args.Name}))
		}),
	},
	{
		Name: "browser_verify_text_visible", Description: "Check that text is visible.", ReadOnly: true,
		handler: handle(func(ctx context.Context, c *call, args struct {
			Text string `json:"text"`
		}) error {
			return c.verified(run(ctx, c, action.VerifyText, args.Text))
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
			code, err := do(ctx, c, action.WriteLocator, target)
			c.reply.result("%s", code)
			return err
		}),
	},
})

func (c *call) verified(err error) error {
	if err == nil {
		c.reply.result("Done")
	}
	return err
}

func verifyList(ctx context.Context, c *call, args struct {
	element
	Items []string `json:"items"`
}) error {
	list, err := c.target(args.Target)
	if err != nil {
		return err
	}
	return c.verified(run(ctx, c, action.VerifyList, action.ListItems{List: list, Items: args.Items}))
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
		return c.verified(run(ctx, c, action.VerifyChecked, action.FieldValue{Target: target, Text: action.Text{Value: args.Value}}))
	}
	return c.verified(run(ctx, c, action.VerifyValue, action.FieldValue{Target: target, Text: c.text(args.Value)}))
}
