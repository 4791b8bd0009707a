package tools

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/plaintext"
	"github.com/mcpextension/mcp-extension/relay/session"
)

// standing says who owns a tab and whether the user can see it.
func standing(tab session.TabInfo) string {
	owner, visibility := "session", "hidden"
	if tab.Lent {
		owner = "user (lent to the session)"
	}
	if tab.Visible {
		visibility = "visible"
	}
	return "owner: " + owner + ", " + visibility
}

// changeStanding runs something on a tab, and reports its standing before and after.
func (c *call) changeStanding(ctx context.Context, tab *session.Tab, change func(context.Context, *session.Tab) error) error {
	if err := c.RefuseReadOnly(); err != nil {
		return err
	}
	before := c.Describe(ctx, tab)
	if err := change(ctx, tab); err != nil {
		return err
	}
	c.reply.result("Tab %s before: %s\nTab %s after: %s", tab.Name, standing(before), tab.Name, standing(c.Describe(ctx, tab)))
	return nil
}

func openVerb(ctx context.Context, c *call, cmd cmd) error {
	tab, err := c.Tab(ctx)
	if err == nil && cmd.Options["foreground"] != "" {
		err = c.changeStanding(ctx, tab, c.Show)
	}
	if err != nil {
		return err
	}
	return c.listTabs(ctx, standing)
}

func focusVerb(ctx context.Context, c *call, cmd cmd) error {
	focus := func(ctx context.Context, tab *session.Tab) error {
		if err := c.changeStanding(ctx, tab, c.Show); err != nil {
			return err
		}
		return c.Select(ctx, tab)
	}
	if index, err := strconv.Atoi(cmd.Text); err == nil {
		return c.withTabAt(ctx, &index, focus)
	}
	tab, err := c.Tab(ctx)
	if err == nil && cmd.Text != "" {
		tab, err = c.TabNamed(cmd.Text)
	}
	if err != nil {
		return err
	}
	return focus(ctx, tab)
}

func hideVerb(ctx context.Context, c *call, _ cmd) error {
	tab, err := c.Tab(ctx)
	if err != nil {
		return err
	}
	return c.changeStanding(ctx, tab, c.Hide)
}

// leaveVerb is release and close, which differ only for a tab that the session opened.
func leaveVerb(ctx context.Context, c *call, cmd cmd) error {
	if !c.Connected() && !c.Resumable() {
		c.reply.result("The session holds no tabs.")
		return nil
	}
	own, err := c.Tab(ctx)
	if err != nil {
		return err
	}
	infos, err := c.Tabs(ctx)
	for _, info := range infos {
		if err != nil || info.Tab != own && cmd.Mode != "all" {
			continue
		}
		after := "released to the user, with its page open, " + map[bool]string{true: "visible", false: "hidden"}[info.Visible]
		if cmd.Verb == "close" && !info.Lent && c.RefuseReadOnly() == nil {
			after, err = "closed", c.CloseTab(ctx, info.Tab)
		} else {
			err = c.Release(ctx, info.Tab)
		}
		if err == nil {
			c.reply.result("Tab %s before: %s\nTab %s after: %s", info.Name, standing(info), info.Name, after)
		}
	}
	return err
}

func downloadsVerb(ctx context.Context, c *call, cmd cmd) error {
	if _, err := c.Tab(ctx); err != nil {
		return err
	}
	if err := c.RefuseReadOnly(); err != nil {
		return err
	}
	for deadline := time.Now().Add(cmd.Timeout); ; {
		c.AskAboutDownloads(ctx, true)
		all, _ := c.Downloads(ctx, c.options.Output, c.options.OutputChosen)
		if cmd.Mode != "wait" {
			for _, d := range all[max(0, len(all)-cmd.Count):] {
				c.reply.result("- %s", plaintext.OneLine(c.downloadLine(d), lineLimit))
			}
			c.reply.result("Downloads in this session: %d.", len(all))
			return nil
		}
		if d, found := c.TakeDownload(); found && d.Failure != "" {
			return errors.New(c.downloadLine(d))
		} else if found {
			c.reply.result("%s", plaintext.OneLine(c.downloadLine(d), lineLimit))
			return nil
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("no new download finished within %d ms; start one, or wait longer", cmd.Timeout.Milliseconds())
		}
		if err := engine.Sleep(ctx, 50*time.Millisecond); err != nil {
			return err
		}
	}
}
