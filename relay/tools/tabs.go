package tools

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/plaintext"
	"github.com/mcpextension/mcp-extension/relay/session"
)

const maxHelpMessage = 500

var tabTools = []*Tool{
	{
		Name:        "browser_tabs",
		Description: "List, open, close or select the session's tabs. Other tools take a name, such as t2, as tab.",
		exclusive:   true,
		handler: handle(func(ctx context.Context, c *call, args tabsArguments) error {
			return c.onSession(ctx, args.Action+" tab", action.NoPage, func(ctx context.Context) error { return tabs(ctx, c, args) })
		}),
	},
	{
		Name:        "browser_close",
		Description: "Hand the user's tabs back as they are, close those that the session opened, and disconnect.",
		exclusive:   true,
		handler: handle(func(ctx context.Context, c *call, _ none) error {
			return c.onSession(ctx, "disconnect", action.NoPage, func(ctx context.Context) error {
				c.Disconnect(ctx, true)
				c.standsFor("", "close")
				c.reply.result("The session holds no tabs now. Those that the user lent are still open.")
				return nil
			})
		}),
	},
	{
		Name:        "browser_request_help",
		Description: "Hand the tab to the user for a login or a captcha, and wait until they press Done.",
		handler: handle(func(ctx context.Context, c *call, args struct {
			Message string `json:"message" doc:"What the user should do"`
		}) error {
			if strings.TrimSpace(args.Message) == "" {
				return errors.New("message is empty; say what the user should do")
			}
			var done bool
			err := c.onSession(ctx, "request help", action.NoPage, func(ctx context.Context) (err error) {
				done, err = c.RequestHelp(ctx, plaintext.Cut(args.Message, maxHelpMessage))
				return err
			})
			if err != nil {
				return err
			}
			if !done {
				return errors.New("the user declined to help, and handed the tab back")
			}
			c.reply.changed = true
			c.reply.result("The user pressed Done.")
			return nil
		}),
	},
}

type tabsArguments struct {
	Action          string `json:"action" enum:"list new close select"`
	Index           *int   `json:"index,omitzero" doc:"For select and close; close takes the current tab by default"`
	URL             string `json:"url,omitzero" doc:"For new"`
	IsolatedContext string `json:"isolatedContext,omitzero" doc:"For new, with --cdp-endpoint only: name of a separate cookie jar"`
}

func tabs(ctx context.Context, c *call, args tabsArguments) (err error) {
	switch args.Action {
	case "new":
		var url string
		url, err = c.OpenTab(ctx, args.URL, args.IsolatedContext)
		if c.reply.changed = args.URL != ""; c.reply.changed {
			c.standsFor("", "goto", url)
		}
	case "select":
		if args.Index == nil {
			return errors.New(`the argument "index" is needed to select a tab`)
		}
		err = c.withTabAt(ctx, args.Index, c.Select)
		c.reply.changed = true
	case "close":
		if err = c.withTabAt(ctx, args.Index, c.CloseTab); err == nil && !c.Connected() {
			c.reply.tabsListed = true
			c.reply.result("No tabs are open. The next call opens one.")
			return nil
		}
	}
	if err != nil {
		return err
	}
	return c.listTabs(ctx, nil)
}

func (c *call) listTabs(ctx context.Context, details func(session.TabInfo) string) error {
	infos, err := c.Tabs(ctx)
	if err == nil {
		c.reply.tabsListed = true
		c.reply.result("%s", tabLines(infos, details))
	}
	return err
}

func (c *call) withTabAt(ctx context.Context, index *int, use func(context.Context, *session.Tab) error) error {
	tab, err := c.Tab(ctx)
	if err != nil {
		return err
	}
	if index != nil {
		infos, err := c.Tabs(ctx)
		if err != nil {
			return err
		}
		if *index < 0 || *index >= len(infos) {
			return fmt.Errorf("there is no tab with index %d; the session has %d, counted from 0", *index, len(infos))
		}
		tab = infos[*index].Tab
	}
	if err := c.RefuseReadOnly(); err != nil {
		return err
	}
	return use(ctx, tab)
}
