package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
)

var inBrowser = flag.Bool("browser", false, "play in Chromium, after npm run build")

const delay = 100 * time.Millisecond // each way

// laggingListener gives connections on which every byte is late.
type laggingListener struct{ net.Listener }

func (l laggingListener) Accept() (net.Conn, error) {
	outer, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	middle, inner := net.Pipe()
	go copyLate(outer, middle)
	go copyLate(middle, outer)
	return inner, nil
}

func copyLate(to io.WriteCloser, from io.Reader) {
	type parcel struct {
		due  time.Time
		data []byte
	}
	parcels := make(chan parcel, 4096)
	go func() {
		defer close(parcels)
		for buffer := make([]byte, 1<<16); ; {
			n, err := from.Read(buffer)
			if parcels <- (parcel{time.Now().Add(delay), append([]byte(nil), buffer[:n]...)}); err != nil {
				return
			}
		}
	}()
	defer to.Close()
	for p := range parcels {
		time.Sleep(time.Until(p.due))
		_, _ = to.Write(p.data)
	}
}

// A page is a browser of its own, since only the tab in front gets frames.
type page struct {
	t   *testing.T
	ctx context.Context
}

func open(t *testing.T, address string, width, height int64) page {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(cmp.Or(os.Getenv("SCREE_CHROMIUM"), "chromium")),
		chromedp.WSURLReadTimeout(time.Minute), chromedp.Flag("use-angle", "swiftshader"), chromedp.Flag("enable-unsafe-swiftshader", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	allocator, release := chromedp.NewExecAllocator(t.Context(), options...)
	ctx, closeTab := chromedp.NewContext(allocator)
	messages, read := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(read)
		for message, err := range messages {
			if err == nil && !strings.Contains(message.Text, "GPU stall") {
				t.Errorf("the console says: %v", message)
			}
		}
	}()
	t.Cleanup(func() { closeTab(); release(); <-read })
	p := page{t, ctx}
	check(t, chromedp.Do(ctx, chromedp.EmulateViewport(width, height), chromedp.Navigate(address)))
	p.is(`import("/main.js").then((main) => globalThis.client = main.client)`)
	p.waitFor(`globalThis.client?.own().length`)
	return p
}

func evaluate[T any](p page, script string) T {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](script))
	check(p.t, err)
	return value
}

func (p page) is(condition string) bool { return evaluate[bool](p, "Boolean("+condition+")") }

func (p page) keys(event string, codes ...string) {
	for _, code := range codes {
		p.is(fmt.Sprintf(`dispatchEvent(new KeyboardEvent(%q, { code: %q }))`, event, code))
	}
}

// eventually waits for there to be no complaint.
func eventually(t *testing.T, complaint func() string) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(50 * time.Millisecond) {
		if text := complaint(); text == "" {
			return
		} else if time.Now().After(deadline) || t.Failed() {
			t.Fatal(text)
		}
	}
}

func (p page) waitFor(condition string) {
	p.t.Helper()
	eventually(p.t, func() string {
		if p.is(condition) {
			return ""
		}
		return "never saw " + condition
	})
}

// leads is true while the page draws its player well ahead of where the server last had it.
const leads = `((own) => own && client.drawn(1).some(({ body, pose: { position: at } }) =>
	body === own && Math.hypot(at.x - own.pose().position.x, at.z - own.pose().position.z) > 0.5))(client.own()[0])`

// disagreement compares where a page shows each body with where the server has it.
func (p page) disagreement(s *server) (complaint string) {
	shown := evaluate[map[physics.BodyID]geom.Vec3](p, `Object.fromEntries([
		...client.world().bodies().map((body) => [body.id(), body.pose().position]),
		...client.drawn(1).map(({ body, pose }) => [body.id(), pose.position]),
	].map(([id, { x, y, z }]) => [id, { X: x, Y: y, Z: z }]))`)
	s.mu.Lock()
	defer s.mu.Unlock()
	for body := range s.game.world.Bodies() {
		if at, ok := shown[body.ID()]; !ok || at.Dist(body.Pose().Position) > 0.005 {
			return fmt.Sprintf("%s is shown at %v, and is at %v", body.Name(), at, body.Pose().Position)
		}
	}
	if len(shown) != s.game.world.BodyCount() {
		return fmt.Sprintf("the page has %d bodies, and the server %d", len(shown), s.game.world.BodyCount())
	}
	return ""
}

func serveLate(t *testing.T) (*server, string) {
	s, err := newServer()
	check(t, err)
	s.game.fellAt = 1 << 60 // so that no new tower takes the rubble away
	go s.run(t.Context())
	host := httptest.NewUnstartedServer(s.routes())
	host.Listener = laggingListener{host.Listener}
	host.Start()
	t.Cleanup(host.Close)
	return s, host.URL
}

func TestTwoPagesAgreeWithTheServerThroughDelay(t *testing.T) {
	if !*inBrowser {
		t.Skip("it runs with -browser")
	}
	s, address := serveLate(t)
	const fragments = `client.world().bodies().some((body) => body.name().includes("/"))`

	first := open(t, address, 160, 120)
	first.keys("keydown", "KeyF") // it starts in line with a pillar
	first.waitFor(fragments)
	first.keys("keyup", "KeyF")
	first.keys("keydown", "KeyS")
	first.waitFor(leads)
	first.keys("keyup", "KeyS")

	late := open(t, address, 160, 120)
	late.keys("keydown", "KeyE")
	late.waitFor(`client.own()[0].name() === "car"`)
	late.keys("keydown", "KeyS")
	late.waitFor(leads)
	late.keys("keyup", "KeyS")
	late.keys("keydown", "Space")

	eventually(t, func() string { return cmp.Or(first.disagreement(s), late.disagreement(s)) })
	s.mu.Lock()
	defer s.mu.Unlock()
	broken := 0
	for body := range s.game.world.Bodies() {
		if destruct.Breakable(body) && strings.Contains(body.Name(), "/") {
			broken++
		}
	}
	if len(s.game.players) != 2 || broken == 0 {
		t.Errorf("they agree with %d players and %d fragments left", len(s.game.players), broken)
	}
}
