import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.io.File;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.junit.Test;

public class MachineTest {
    @Test
    public void aServerOnLoopbackAnswers() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLocalHost());
                Socket client = new Socket(InetAddress.getLocalHost(), server.getLocalPort())) {
            client.getOutputStream().write(7);
            assertEquals(7, server.accept().getInputStream().read());
        }
    }

    @Test
    public void aTemporaryFileCanBeMade() throws Exception {
        assertTrue(File.createTempFile("probe", null).delete());
    }
}
