import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

class OrdersTest {
    /** It fails on a database that another run has used. */
    @Test
    void theFirstOrderIsTheOnlyOne() throws Exception {
        String url = Files.readString(Path.of("database.url")).strip();
        try (Connection database = DriverManager.getConnection(url, "test", "test");
                Statement sql = database.createStatement()) {
            sql.execute("create table orders (item text)");
            sql.execute("insert into orders values ('tea')");
            ResultSet count = sql.executeQuery("select count(*) from orders");
            count.next();
            assertEquals(1, count.getInt(1));
        }
    }
}
