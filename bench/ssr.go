package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
	"github.com/vitrine-go/vitrine/storefront"
)

// The mock's first product.
const (
	lampPath    = "/produto/abajur-ipe-edicao-especial-1001"
	lampVariant = 100101
	lampPrice   = "1.299,90"
)

func ssrSection(ctx context.Context, b *bench) error {
	mock, err := b.serveMock(mockserver.WithPolicy(b.wakePolicy(mockserver.Gap)))
	if err != nil {
		return err
	}
	defer mock.close()
	cookie, err := cartCookie(ctx, mock.api)
	if err != nil {
		return err
	}
	addr, stop, err := startStore(ctx, mock.endpoint)
	if err != nil {
		return err
	}
	defer stop()

	b.table("The example store", fmt.Sprintf("Whole pages a second from `examples/ssr`, in a process of its own with a warm cache, over %d loopback connections. "+
		"Each page is a new visitor's, and one with a cart costs a request to the mock. The store, the mock and the load share the machine. "+
		"The ratio is the store's rate over the handler's.", connections))
	for _, page := range []struct{ name, path, headers, shows string }{
		{"Home", "/", "", lampPrice},
		{"Product", lampPath, "", lampPrice},
		{"Category", "/moda", "", "Camiseta"},
		{"Product, with a cart", lampPath, cookie, lampPrice},
		{"Cart", "/carrinho", cookie, lampPrice},
	} {
		l := load{head: "GET " + page.path + " HTTP/1.1\r\n" + page.headers}
		l.answer, err = l.once(addr)
		if err = cmp.Or(err, expect("shows "+page.shows, bytes.Contains(l.answer, []byte(page.shows)), true)); err != nil {
			return fmt.Errorf("%s: %w", page.name, err)
		}
		costs, err := b.pace(connections, 3, 500*time.Millisecond).compare(ctx, l.on(addr), l.onBareHandler)
		if err != nil {
			return fmt.Errorf("%s: %w", page.name, err)
		}
		b.print(rateRow(page.name+", "+size(len(l.answer)), bareHandlerName, costs[0], costs[1], 0))
	}
	totals := mock.Totals()
	b.print(row{work: "429s from the API", ours: refusals(totals), target: always("none", totals.Refused == 0)})
	return nil
}

// cartCookie opens a cart, and returns the header by which the store knows it.
func cartCookie(ctx context.Context, to api) (string, error) {
	client, err := vitrine.New(to.config())
	if err != nil {
		return "", err
	}
	defer client.Close()
	cart, err := storefront.New(client).Cart.Add(vitrine.AsServer(ctx), storefront.CartID{}, storefront.Item{VariantID: lampVariant})
	return "Cookie: __Host-carrinho=" + cart.ID.Reveal() + "\r\n", err
}

// startStore builds examples/ssr and runs it against the endpoint.
func startStore(ctx context.Context, endpoint string) (addr string, stop func(), err error) {
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return "", nil, err
	}
	defer func() {
		if err != nil {
			os.RemoveAll(dir)
		}
	}()
	program := filepath.Join(dir, "ssr.exe") // Windows needs the extension, and the others do not mind it.
	if output, err := exec.CommandContext(ctx, "go", "build", "-C", "..", "-o", program, "./examples/ssr").CombinedOutput(); err != nil {
		return "", nil, fmt.Errorf("building examples/ssr, which is looked for from the bench directory: %w\n%s", err, output)
	}
	addr, stopServer, err := startServer(func(addr *net.TCPAddr) *exec.Cmd {
		command := exec.CommandContext(ctx, program, "-addr", addr.String())
		command.Env = append(os.Environ(), "WAKE_TOKEN="+mockserver.DefaultToken, "WAKE_ENDPOINT="+endpoint, "REDIS_URL=")
		return command
	})
	return addr, func() {
		stopServer()
		os.RemoveAll(dir)
	}, err
}
