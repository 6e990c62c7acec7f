package licet.launcher.options;

import java.util.Objects;
import picocli.CommandLine;

/** The version in the jar's manifest. */
public final class Release implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
        String version = Release.class.getPackage().getImplementationVersion();
        return new String[] {"Licet " + Objects.requireNonNullElse(version, "(unpackaged)")};
    }
}
