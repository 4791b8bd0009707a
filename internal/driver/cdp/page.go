package cdp

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/persona"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// Navigate implements driver.Tab.
func (t *Tab) Navigate(ctx context.Context, url string) error {
	if url == "about:blank" {
		return t.transport.Blank(ctx)
	}
	result, err := send(t, root, page.Navigate, page.NavigateParams{URL: url}).wait(ctx)
	switch {
	case err != nil:
		return err
	case result.IsDownload:
		t.follower.Report(tabstate.DownloadExpected{})
	case result.ErrorText == aborted:
		return driver.ErrAborted
	case result.ErrorText != "" && result.ErrorText != "net::ERR_HTTP_RESPONSE_CODE_FAILURE":
		return &driver.LoadError{Reason: result.ErrorText}
	}
	return nil
}

// Reload implements driver.Tab.
func (t *Tab) Reload(ctx context.Context) error {
	return send(t, root, page.Reload, page.ReloadParams{}).done(ctx)
}

// StopLoading implements driver.Tab.
func (t *Tab) StopLoading() { send(t, root, page.StopLoading, cdp.Empty{}) }

// History implements driver.History. The browser keeps it, and answers whatever has become of the page.
func (t *Tab) History(ctx context.Context) (entries []driver.Entry, current int, err error) {
	history, err := send(t, root, page.GetNavigationHistory, cdp.Empty{}).wait(ctx)
	for _, entry := range history.Entries {
		entries = append(entries, driver.Entry{ID: entry.ID, URL: entry.URL})
	}
	return entries, int(history.CurrentIndex), err
}

// GoTo implements driver.History.
func (t *Tab) GoTo(ctx context.Context, entry driver.Entry) error {
	return send(t, root, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: entry.ID}).done(ctx)
}

// AnswerDialog implements driver.Tab.
func (t *Tab) AnswerDialog(ctx context.Context, accept bool, text string) error {
	return send(t, root, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: accept, PromptText: text}).done(ctx)
}

// CatchChoosers implements driver.ChooserCatcher.
func (t *Tab) CatchChoosers(in process, on bool) {
	send(t, in, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: on})
}

// Layout implements driver.Tab.
func (t *Tab) Layout(ctx context.Context) (driver.Layout, error) {
	metrics, err := send(t, root, page.GetLayoutMetrics, cdp.Empty{}).wait(ctx)
	if err != nil {
		return driver.Layout{}, err
	}
	view, content := metrics.CSSVisualViewport, metrics.CSSContentSize
	scroll := driver.Point{X: view.PageX, Y: view.PageY}
	return driver.Layout{Scroll: scroll, Width: content.Width, Height: content.Height, Zoom: view.Zoom}, nil
}

// Screenshot implements driver.Tab. CDP wants the area in zoomed pixels.
func (t *Tab) Screenshot(ctx context.Context, shot driver.Shot) ([]byte, error) {
	area, zoom := shot.Area, shot.Zoom
	params := page.CaptureScreenshotParams{
		Format: page.CaptureScreenshotFormat(shot.Format), CaptureBeyondViewport: &shot.BeyondViewport,
		Clip: &page.Viewport{X: area.X * zoom, Y: area.Y * zoom, Width: area.Width * zoom, Height: area.Height * zoom, Scale: shot.Scale},
	}
	if shot.Format != "png" {
		params.Quality = &shot.Quality
	}
	result, err := send(t, root, page.CaptureScreenshot, params).wait(ctx)
	return result.Data, err
}

// PDF implements driver.Printer.
func (t *Tab) PDF(ctx context.Context) ([]byte, error) {
	result, err := send(t, root, page.PrintToPDF, page.PrintToPDFParams{PrintBackground: new(true)}).wait(ctx)
	return result.Data, err
}

// ApplyEmulation implements driver.Emulator.
func (t *Tab) ApplyEmulation(ctx context.Context) error {
	for _, in := range t.follower.Processes() {
		for _, sent := range t.sendEmulation(in) {
			if err := sent.done(ctx); err != nil && in == root {
				return err
			}
		}
	}
	return nil
}

func (t *Tab) sendEmulation(in process) (sent []reply[cdp.Empty]) {
	wanted := t.follower.Emulation()
	if (wanted.Viewport.Width > 0 || wanted.Screen != persona.Screen{}) && in == root {
		sent = append(sent, send(t, in, emulation.SetDeviceMetricsOverride, deviceMetrics(wanted)))
	}
	if wanted.Screen.Touch {
		sent = append(sent, send(t, in, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true}))
	}
	if len(wanted.Media) > 0 {
		params := emulation.SetEmulatedMediaParams{Media: wanted.Media["media"]}
		for name, value := range wanted.Media {
			if name != "media" {
				params.Features = append(params.Features, &emulation.MediaFeature{Name: name, Value: value})
			}
		}
		sent = append(sent, send(t, in, emulation.SetEmulatedMedia, params))
	}
	return sent
}
