package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

var formTools = []*Tool{
	{
		Name:        "browser_type",
		Description: "Replace the text of a field or editor, and check that it took.",
		handler: handle(func(ctx context.Context, c *call, args struct {
			element
			Text   string `json:"text"`
			Submit bool   `json:"submit,omitzero" doc:"Press Enter afterwards"`
			Slowly bool   `json:"slowly,omitzero" doc:"Press a key for each character, and keep what is there"`
		}) error {
			return c.fill(ctx, args.Target, args.Text, action.FillOptions{Submit: args.Submit, Slowly: args.Slowly})
		}),
	},
	{
		Name:        "browser_fill_form",
		Description: "Fill several fields in one call.",
		handler:     handle(fillForm),
	},
	{
		Name:        "browser_select_option",
		Description: "Pick options of a list, native or drawn by the page.",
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
		handler: handle(func(ctx context.Context, c *call, args struct {
			Paths []string `json:"paths,omitzero"`
		}) error {
			paths, err := c.readable(args.Paths)
			if err != nil {
				return err
			}
			c.reply.code = []locator.Call{{Variable: "fileChooser", Method: "setFiles", Args: []any{append([]string{}, paths...)}}}
			return run(ctx, c, action.AnswerChooser, paths)
		}),
	},
}

func (c *call) fill(ctx context.Context, targetText, text string, options action.FillOptions) error {
	target, err := c.target(targetText)
	if err != nil {
		return err
	}
	filled, err := do(ctx, c, action.Fill, action.FillArgs{Target: target, Text: c.text(text), FillOptions: options})
	c.reply.inexact = c.reply.inexact || filled.Differs
	return err
}

func (c *call) choose(ctx context.Context, targetText string, values ...string) (action.Selected, error) {
	target, err := c.target(targetText)
	if err != nil {
		return action.Selected{}, err
	}
	options := make([]any, len(values))
	for i, value := range values {
		options[i] = value
	}
	return do(ctx, c, action.Select, action.SelectArgs{Target: target, Options: options})
}

type formField struct {
	Element string `json:"element,omitzero"`
	Target  string `json:"target" doc:"Ref, selector or locator"`
	Name    string `json:"name,omitzero" doc:"What it is, for the user"`
	Type    string `json:"type" enum:"textbox checkbox radio combobox slider"`
	Value   string `json:"value" doc:"true or false for a checkbox or radio; the option's label for a combobox"`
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
			return fmt.Errorf("%d of %d fields were filled, then %q failed: %w", i, len(args.Fields), cmp.Or(f.Name, f.Target), err)
		}
	}
	return nil
}

func (c *call) fillField(ctx context.Context, f formField) error {
	switch f.Type {
	case "checkbox", "radio":
		checked, _ := strconv.ParseBool(f.Value)
		target, err := c.target(f.Target)
		if err != nil {
			return err
		}
		return run(ctx, c, action.Check, action.CheckArgs{Pointing: action.Pointing{Target: target}, Checked: checked})
	case "combobox":
		_, err := c.choose(ctx, f.Target, f.Value)
		return err
	default:
		return c.fill(ctx, f.Target, f.Value, action.FillOptions{})
	}
}
