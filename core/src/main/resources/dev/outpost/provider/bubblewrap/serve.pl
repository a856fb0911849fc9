# The first process of a sandbox, which no other there can signal. It starts the host's scripts, so each inherits all of
# its confinement. Its input is a listening socket that the sandbox cannot see.
# A script is three connections. Each begins with the script's id, of 32 bytes, and a byte for its stream: 2, 1, and
# then 0, or t for a terminal. The script itself opens that last one, after its length.
use strict;
# An agent that ends its own programs with "pkill perl" then gets no complaint.
$0 = 'outpost-init';
$SIG{CHLD} = 'IGNORE';
open my $listener, '+<&', \*STDIN or die "$!\n";
syswrite STDOUT, "ready\n";
open STDIN,  '<', '/dev/null';
open STDOUT, '>', '/dev/null';
open STDERR, '>', '/dev/null';

sub take {
  my ($from, $count) = @_;
  my $bytes = '';
  while (length $bytes < $count) { sysread($from, $bytes, $count - length $bytes, length $bytes) or last }
  return $bytes;
}

sub become {
  my ($in, $out, $err, @command) = @_;
  open STDIN,  '<&', $in;
  open STDOUT, '>&', $out;
  open STDERR, '>&', $err;
  exec @command;
  exit 127;
}

sub in_child {
  my $child = fork // exit 1;
  if (!$child) { $_[0]->(); exit }
  return $child;
}

# The host's own terminal stays outside. Stream 2 brings each size of its window, as the kernel takes it.
sub on_terminal {
  my ($script, $keys, $screen, $sizes) = @_;
  require POSIX;
  my ($UNLOCK, $NUMBER, $SET_SIZE) = (0x40045431, 0x80045430, 0x5414);
  my ($number, $size) = (pack('i', 0), take($sizes, 8));
  open my $master, '+<', '/dev/ptmx' or exit 1;
  ioctl($master, $UNLOCK, $number) && ioctl($master, $NUMBER, $number) && ioctl($master, $SET_SIZE, $size) or exit 1;
  open my $held, '+<', '/dev/pts/' . unpack('i', $number) or exit 1;
  my $command = in_child(sub {
    POSIX::setsid();
    open my $terminal, '+<', '/dev/pts/' . unpack('i', $number) or exit 1;
    become(($terminal) x 3, '/bin/sh', '-c', $script);
  });
  my @helpers = (
    in_child(sub { while (sysread $keys, my $bytes, 4096) { syswrite $master, $bytes } }),
    in_child(sub { ioctl $master, $SET_SIZE, $size while length($size = take($sizes, 8)) == 8 }),
  );
  $SIG{PIPE} = 'IGNORE';
  # What the command wrote before it ended is still shown, but a child that it left cannot keep this going.
  for (my $rounds_left = -1; $rounds_left; ) {
    $rounds_left = $rounds_left > 0 ? $rounds_left - 1 : waitpid($command, POSIX::WNOHANG()) ? 50 : -1;
    vec(my $readable, fileno $master, 1) = 1;
    if (select($readable, undef, undef, 0.02) > 0) {
      sysread $master, my $bytes, 65536;
      syswrite $screen, $bytes or last;
    } elsif ($rounds_left > 0) {
      last;
    }
  }
  kill KILL => @helpers;
  exit;
}

my %waiting;
while (1) {
  accept my $stream, $listener or next;
  my ($id, $kind) = unpack 'a32 a', take($stream, 33);
  unshift @{ $waiting{$id} }, $stream;
  next if $kind eq '1' || $kind eq '2';
  my @streams = @{ delete $waiting{$id} };
  next if @streams != 3 || (fork // 1);
  %waiting = ();
  close $listener;
  # A caller in the background ignores Ctrl-C, one under nohup ignores HUP, and every child would inherit that.
  $SIG{$_} = 'DEFAULT' for qw(CHLD HUP INT QUIT PIPE TERM TSTP TTIN TTOU);
  my $script = take($stream, unpack 'N', take($stream, 4));
  on_terminal($script, @streams) if $kind eq 't';
  # The program starts in a tenth of the time that Perl's POSIX module takes to load.
  become(@streams, 'setsid', '/bin/sh', '-c', $script);
}
