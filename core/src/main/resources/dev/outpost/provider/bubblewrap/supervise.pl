# Runs one sandbox from its folder, and ends it on TERM or at the end of its lifetime, even if Outpost is gone.
# Arguments: the lifetime in seconds, the path of bwrap, and the text of serve.pl.
use strict;
# Linux's numbers. The Socket module would take longer to load than the rest takes to run.
my ($AF_UNIX, $SOCK_STREAM) = (1, 1);
my ($seconds, $bwrap, $serve) = @ARGV;
# The files that are opened from here on stay open for bwrap.
$^F = 255;
my ($id, $listener, $arguments, $filter);
open($id, '>', 'supervisor') && print($id $$) && close($id) or die "$!\n";
unlink 'socket', 'expired';
socket($listener, $AF_UNIX, $SOCK_STREAM, 0) && bind($listener, pack 'S Z108', $AF_UNIX, 'socket') && listen($listener, 256)
  or die "No socket: $!\n";
open($arguments, '<', 'arguments') && open($filter, '<', 'filter') or die "$!\n";
pipe(my $info, my $report) or die "$!\n";

my $monitor = fork // die "$!\n";
if (!$monitor) {
  close $info;
  open STDIN, '+<&', $listener;
  close $listener;
  exec $bwrap, '--args', fileno $arguments, '--seccomp', fileno $filter, '--info-fd', fileno $report, $^X, '-e', $serve;
  die "$bwrap: $!\n";
}
close $listener;
close $report;

# When the first process of the sandbox ends, the kernel ends all the others before bwrap hears of it.
my ($first) = join('', <$info>) =~ /"child-pid": *(\d+)/;
$SIG{TERM} = sub { kill KILL => $first // $monitor };
$SIG{ALRM} = sub { open my $mark, '>', 'expired'; $SIG{TERM}->() };
alarm $seconds;
waitpid $monitor, 0;
