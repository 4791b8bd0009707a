// What the extension forwards, whatever a relay asks for.
import { Refusal } from './protocol.js';

/** @param {Record<string, string>} table */
const qualify = table =>
  new Set(Object.entries(table).flatMap(([domain, names]) => names.split(/\s+/).map(name => `${domain}.${name}`)));

const commands = qualify({
  DOM: 'describeNode getFrameOwner resolveNode',
  DOMDebugger: 'getEventListeners',
  Emulation: `clearGeolocationOverride setDeviceMetricsOverride setEmulatedMedia setFocusEmulationEnabled
    setGeolocationOverride setLocaleOverride setTimezoneOverride setTouchEmulationEnabled setUserAgentOverride`,
  Fetch: 'continueRequest continueWithAuth disable enable failRequest fulfillRequest',
  Input: 'dispatchDragEvent dispatchKeyEvent dispatchMouseEvent dispatchTouchEvent insertText setInterceptDrags',
  Inspector: 'enable',
  Log: 'clear enable',
  Network: `deleteCookies emulateNetworkConditions emulateNetworkConditionsByRule enable getRequestPostData getResponseBody
    overrideNetworkState setBypassServiceWorker setCookies`,
  Page: `addScriptToEvaluateOnNewDocument captureScreenshot createIsolatedWorld enable getFrameTree
    getLayoutMetrics getNavigationHistory handleJavaScriptDialog navigate navigateToHistoryEntry printToPDF
    reload removeScriptToEvaluateOnNewDocument screencastFrameAck
    setInterceptFileChooserDialog startScreencast stopLoading stopScreencast`,
  Runtime: `callFunctionOn disable discardConsoleEntries enable evaluate getProperties releaseObject
    releaseObjectGroup runIfWaitingForDebugger`,
  Storage: 'getCookies',
  Target: 'detachFromTarget setAutoAttach',
  WebMCP: 'enable invokeTool',
});

const events = qualify({
  Fetch: 'authRequired requestPaused',
  Input: 'dragIntercepted',
  Inspector: 'targetCrashed targetReloadedAfterCrash',
  Log: 'entryAdded',
  Network: `loadingFailed loadingFinished requestWillBeSent requestWillBeSentExtraInfo responseReceived
    responseReceivedExtraInfo eventSourceMessageReceived webSocketClosed webSocketCreated webSocketFrameError
    webSocketFrameReceived webSocketFrameSent webSocketHandshakeResponseReceived webSocketWillSendHandshakeRequest`,
  Page: `domContentEventFired downloadWillBegin fileChooserOpened frameAttached frameClearedScheduledNavigation
    frameDetached frameNavigated frameRequestedNavigation frameStartedNavigating frameStoppedLoading
    javascriptDialogClosed javascriptDialogOpening navigatedWithinDocument screencastFrame windowOpen`,
  Runtime: 'consoleAPICalled exceptionThrown executionContextCreated',
  Target: 'attachedToTarget detachedFromTarget',
  WebMCP: 'toolResponded toolsAdded toolsRemoved',
});

/** Whether a tab at this address may be debugged. The extension's own pages never are. @param {string} url */
export const isWebPage = url => /^(https?:|file:|data:|blob:(https?:|null)|about:blank([?#]|$))/i.test(url);

export const BLANK_PAGE = '/extension/pages/blank.html';

/** The browser lets an extension debug its own pages, and with them hand out all its rights. @param {string} url */
export const isPrivileged = url => url.startsWith(`${location.origin}/`) && url !== location.origin + BLANK_PAGE;

/** @param {string} method @param {any} params */
export function checkCommand(method, params) {
  if (!commands.has(method)) throw new Refusal('forbidden', `The extension does not forward ${method}.`);
  // Any other address could inherit the extension's origin.
  if (method === 'Page.navigate' && !/^(https?|file|data):/i.test(params?.url ?? ''))
    throw new Refusal('forbidden', 'The extension opens web pages only.');
}

/** @param {string} method */
export const forwardsEvent = method => events.has(method);
