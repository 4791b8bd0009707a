package tools

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/mcpextension/mcp-extension/relay/page"
)

var formTools = []*Tool{
	{
		Name:        "browser_type",
		Description: "Replace the text of a field or editor, and check that it took.",
		access:      acts,
		handler: handle(func(ctx context.Context, c *call, args struct {
			element
			Text   string `json:"text"`
			Submit bool   `json:"submit,omitzero" doc:"Press Enter afterwards"`
			Slowly bool   `json:"slowly,omitzero" doc:"Press a key for each character, and keep what is there"`
		}) error {
			return c.fill(ctx, args.Target, args.Text, page.FillOptions{Submit: args.Submit, Slowly: args.Slowly})
		}),
	},
	{
		Name:        "browser_fill_form",
		Description: "Fill several fields in one call.",
		access:      acts,
		handler:     handle(fillForm),
	},
	{
		Name:        "browser_select_option",
		Description: "Pick options of a list, native or drawn by the page.",
		access:      acts,
		handler: handle(func(ctx context.Context, c *call, args struct {
			element
			Values []string `json:"values" doc:"Labels or values"`
		}) error {
			_, err := c.choose(ctx, args.Target, args.Values...)
			return err
		}),
	},
	{
		Name:        "browser_file_upload",
		Description: "Answer the open file chooser with workspace files. No paths cancels it.",
		access:      acts,
		handler: handle(func(ctx context.Context, c *call, args struct {
			Paths []string `json:"paths,omitzero"`
		}) error {
			paths, err := c.readable(args.Paths)
			if err != nil {
				return err
			}
			return c.view.AnswerChooser(ctx, paths)
		}),
	},
}

func (c *call) fill(ctx context.Context, targetText, text string, options page.FillOptions) error {
	target, err := c.target(targetText)
	if err != nil {
		return err
	}
	value, named := c.Secret(text)
	filled, err := c.view.Fill(ctx, target, value, options)
	if err != nil {
		return err
	}
	c.reply.inexact = c.reply.inexact || filled.Differs
	method, shown := "fill", js(text)
	if options.Slowly {
		method = "pressSequentially"
	}
	if named {
		shown = "process.env[" + shown + "]"
	} else if filled.Secret {
		shown = "process.env['PASSWORD']"
	}
	c.reply.code("await page.%s.%s(%s);", target.Code, method, shown)
	if options.Submit {
		c.reply.code("await page.%s.press('Enter');", target.Code)
	}
	return nil
}

func (c *call) choose(ctx context.Context, targetText string, values ...string) (page.Selected, error) {
	target, err := c.target(targetText)
	if err != nil {
		return page.Selected{}, err
	}
	options := make([]any, len(values))
	for i, value := range values {
		options[i] = value
	}
	selected, err := c.view.Select(ctx, target, options)
	switch {
	case err != nil:
	case selected.Native:
		c.reply.code("await page.%s.selectOption(%s);", target.Code, js(selected.Values))
	default:
		for _, value := range values {
			c.reply.code("await page.%s.click();\nawait page.getByRole('option', { name: %s }).click();", target.Code, js(value))
		}
	}
	return selected, err
}

type formField struct {
	Target string `json:"target" doc:"Ref, selector or locator"`
	Name   string `json:"name,omitzero" doc:"What it is, for the user"`
	Type   string `json:"type" enum:"textbox checkbox radio combobox slider"`
	Value  string `json:"value" doc:"true or false for a checkbox or radio; the option's label for a combobox"`
}

func fillForm(ctx context.Context, c *call, args struct {
	Fields []formField `json:"fields"`
}) error {
	if len(args.Fields) == 0 {
		return errors.New("fields is empty; pass at least one")
	}
	for i, f := range args.Fields {
		if _, err := strconv.ParseBool(f.Value); err != nil && (f.Type == "checkbox" || f.Type == "radio") {
			return fmt.Errorf("the value of fields[%d] must be true or false; nothing was filled", i)
		}
	}
	for i, f := range args.Fields {
		if err := c.fillField(ctx, f); err != nil {
			c.reply.partlyDone = i > 0
			return fmt.Errorf("%d of %d fields were filled, then %q failed: %w", i, len(args.Fields), f.Name, err)
		}
	}
	return nil
}

func (c *call) fillField(ctx context.Context, f formField) error {
	switch f.Type {
	case "checkbox", "radio":
		checked, _ := strconv.ParseBool(f.Value)
		return c.onTarget(f.Target, func(t *page.Target) error { return c.view.SetChecked(ctx, t, checked) }, "setChecked(%t)", checked)
	case "combobox":
		_, err := c.choose(ctx, f.Target, f.Value)
		return err
	default:
		return c.fill(ctx, f.Target, f.Value, page.FillOptions{})
	}
}
