// Arena is a small game for several players, who walk, drive, shoot, and bring down a tower. The server owns the world.
// Each browser runs scree too, to predict its own player. From the root of the repository:
//
//	npm start --prefix examples/arena
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"time"
)

func main() {
	port := flag.Int("port", 8080, "the port to listen on, or 0 for any")
	flag.Parse()
	if err := run(*port); err != nil {
		log.Fatal(err)
	}
}

func run(port int) error {
	s, err := newServer()
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return err
	}
	fmt.Printf("Open http://%s/ in a window for each player.\n", listener.Addr())
	go s.run(context.Background())
	return (&http.Server{Handler: s.routes(), ReadHeaderTimeout: 5 * time.Second}).Serve(listener)
}
