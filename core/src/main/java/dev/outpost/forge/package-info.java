/** Pull requests on GitHub, GitLab and Gitea. Not exported. It knows nothing of runs. */
@NullMarked
package dev.outpost.forge;

import org.jspecify.annotations.NullMarked;
