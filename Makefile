.PHONY: build demo quick test lint docs apps flows rows parity bench bench-engines windows soak dist

build:
	CGO_ENABLED=0 go build -trimpath -buildvcs=auto -o bin/mcp-extension ./cmd/mcp-extension

demo: build
	go run ./tests/demo bin/mcp-extension

# Every test that starts no browser.
quick: node_modules
	node --test tests/extension/
	go test -skip '^(TestReplies|TestStateFolder|TestTheExtensionServesAReleasedRelay)$$' $$(go list ./... | grep -v '/tests$$')
	go test -run 'TestHTTPGuards|TestHTTPStreams|TestAMissingLink|TestInstallFinds|TestNoReadOnlyTool' ./tests

# The browser tests build their own binary, with the race detector.
test: node_modules
	node --test tests/extension/
	go test -race -timeout 25m ./...

lint: node_modules
	golangci-lint run ./...
	npx biome ci --error-on-warnings --colors=off
	npx tsc -p .

# Rewrites the references that are generated from the code.
docs:
	go test ./tests/reference -update

# TASK chooses applications or tasks by name, as in TASK="gitea django/new-book". ENGINE is chromium, firefox or webkit.
apps: build tests/apps/node_modules
	node tests/apps/run.js $(TASK)

# Saves each of those tasks as a flow, and replays it on fresh data ROUNDS times.
flows: build tests/apps/node_modules
	node tests/apps/replay.js $(TASK)

# Enters ROWS rows of a spreadsheet into Django's admin with `mcp-extension run --each`, and times that.
rows: build tests/apps/node_modules
	node tests/apps/rows.js

# SUITE chooses suites by name, as in SUITE="tools codegen".
parity: build node_modules tests/bench/node_modules
	node tests/parity/run.js $(SUITE)

bench: bench-engines node_modules tests/apps/node_modules tests/bench/node_modules
	node tests/bench/bench.js
	node tests/bench/profile.js
	node tests/bench/reading.js
	node tests/bench/apps.js

# The everyday rows alone, on Chromium, Firefox and WebKit.
bench-engines: build tests/bench/node_modules
	node tests/bench/bench.js relay,firefox,webkit 'beacon|typing|navigating|adding|snapshot of 5'

# Runs the Windows binary under Wine.
windows:
	go test -tags wine -count 1 -timeout 20m ./tests/windows

soak:
	go test -tags soak -run Soak -count 1 -timeout 30m -v ./tests

dist:
	go run ./tests/dist

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	touch node_modules

tests/bench/node_modules: tests/bench/package-lock.json
	npm ci --prefix tests/bench --no-audit --no-fund
	touch $@

tests/apps/node_modules: tests/apps/package-lock.json
	$(if $(shell command -v npm),,$(error make apps needs Node 20 or later, with npm. On Debian: apt install npm))
	npm ci --prefix tests/apps --no-audit --no-fund
	touch $@
