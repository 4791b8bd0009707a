package action

import (
	"cmp"
	"fmt"

	"github.com/mcpextension/mcp-extension/internal/rows"
)

// Summary says how many rows were kept after those that were skipped, and what is missing and why.
func (c Collected) Summary(skipped, count int) string {
	total := c.Total
	if !c.scrolled && !c.paged && !c.Undrawn && c.Stopped != nil {
		total = cmp.Or(total, c.Drawn)
	}
	text := rows.Grouped(count)
	if total = max(total, skipped+count); total > count {
		text += " of " + rows.Grouped(total)
	}
	if text += " row"; total != 1 {
		text += "s"
	}
	if skipped > 0 {
		text += ", after the first " + rows.Grouped(skipped)
	}
	if c.Pages > 1 {
		text += ", from " + rows.Grouped(c.Pages) + " pages"
	}
	switch {
	case c.Stopped != nil:
		text += fmt.Sprintf(". Stopped early: %v. To go on from the page as it is now, pass offset: %d", c.Stopped, c.OnPage)
		if c.turning {
			text += ", or no offset if the last click on next has replaced the rows"
		}
	case c.End != "":
		text += "; then " + c.End
		if c.Pages > 1 {
			text += ". The tab stays there, so its refs may be new"
		}
	}
	switch incomplete := c.Stopped == nil && c.Total > skipped+count; {
	case c.Undrawn, incomplete && !c.scrolled:
		text += ". Only the rows that are drawn were read; pass scroll, or next if it has pages"
	case incomplete:
		text += ". Scrolling brought no more"
	}
	if c.Missed > 0 {
		text += ". The list's own numbering skips " + rows.Grouped(c.Missed)
	}
	if drawn := len(c.Columns); drawn > 0 && drawn < c.Width {
		text += fmt.Sprintf(". Only %d of %d columns are drawn; widen the viewport, or scroll sideways and read again", drawn, c.Width)
	}
	return text + "."
}
