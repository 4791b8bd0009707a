import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkCommand, forwardsEvent } from '../../extension/worker/policy.js';

const forbidden = { code: 'forbidden' };

test('commands that reach past the tab are not forwarded', () => {
  for (const method of ['Runtime.evaluate', 'Input.dispatchKeyEvent', 'Network.setCookies', 'Page.stopScreencast'])
    checkCommand(method);
  for (const method of [
    'Browser.close',
    'DOM.setFileInputFiles',
    'Network.clearBrowserCookies',
    'Network.loadNetworkResource',
    'Page.setDownloadBehavior',
    'Storage.clearCookies',
    'Target.attachToTarget',
    'Target.createTarget',
    'Target.getTargets',
    'page.navigate',
    'Page.',
    '',
  ])
    assert.throws(() => checkCommand(method, {}), forbidden, method);
});

test('only web pages are navigated to', () => {
  for (const url of ['https://a.test/', 'HTTP://a.test', 'data:,a', 'file:///a']) checkCommand('Page.navigate', { url });
  for (const url of [
    'chrome://settings',
    'chrome-extension://id/extension/pages/approve.html',
    'blob:chrome-extension://id/1',
    'javascript:0//https:',
    'view-source:https://a.test',
    'about:blank',
    undefined,
  ])
    assert.throws(() => checkCommand('Page.navigate', { url }), forbidden, url);
});

test('only listed events are forwarded', () => {
  const events = ['Page.frameNavigated', 'Network.dataReceived', 'Target.targetCreated', 'Page.screencastVisibilityChanged'];
  assert.deepEqual(events.filter(forwardsEvent), ['Page.frameNavigated']);
});
