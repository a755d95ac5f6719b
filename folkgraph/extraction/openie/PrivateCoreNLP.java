import com.sun.net.httpserver.HttpServer;
import edu.stanford.nlp.pipeline.StanfordCoreNLPServer;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.Executors;

/**
 * CoreNLP's annotation endpoint, on loopback and under a secret path. The stock server listens on every
 * interface and has no option against it. This one prints its URL, and ends when its standard input does.
 */
public class PrivateCoreNLP extends StanfordCoreNLPServer {
  PrivateCoreNLP(int timeout) throws IOException {
    super(0, timeout, false);
  }

  void serve() throws IOException {
    HttpServer http = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    String path = "/" + UUID.randomUUID();
    http.createContext(path, new CoreNLPHandler(new Properties(), request -> true, done -> {}, null, path));
    http.setExecutor(Executors.newCachedThreadPool());
    http.start();
    System.out.println("http://127.0.0.1:" + http.getAddress().getPort() + path);
    // CoreNLP prints every text that it is sent. Nobody reads on, and a full pipe would stall it.
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));
  }

  public static void main(String[] arguments) throws IOException {
    new PrivateCoreNLP(Integer.parseInt(arguments[0])).serve();
    System.in.read();
    System.exit(0);
  }
}
