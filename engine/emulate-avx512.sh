#!/usr/bin/env bash
# Runs the engine's tests on an emulated processor with AVX-512, for machines
# that lack it. It shows that the kernel is right, and nothing about its speed.
#
# usage: engine/emulate-avx512.sh LINUX-KERNEL-IMAGE [go test flags, such as -test.run=Kernels]
# Needs Debian's bochs, bochs-term, isolinux, syslinux-common, genisoimage, cpio
# and busybox-static. The vmlinuz of linux-image-cloud-amd64 will do.
set -euo pipefail
image=$(realpath "${1:?usage: $0 LINUX-KERNEL-IMAGE [test flags]}")
shift
project=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/{root/engine,disc}

CGO_ENABLED=0 GOOS=linux GOARCH=amd64 go test -C "$project/engine" -c -o "$work/root/engine/" ./...
cp -r "$project/testdata" "$(command -v busybox)" "$work/root"
cd "$work"
cat >root/init <<INIT
#!/busybox sh
cd /engine
for test in *.test; do ./\$test -test.v $* || echo FAIL; done
echo DONE
/busybox sleep 1
/busybox poweroff -f
INIT
chmod +x root/init
(cd root && find . | cpio --quiet -o -H newc) >disc/initrd
cp "$image" disc/linux
cp /usr/lib/ISOLINUX/isolinux.bin /usr/lib/syslinux/modules/bios/ldlinux.c32 disc
# Bochs reports a size for compacted XSAVE areas that makes Linux turn AVX off.
echo "default linux initrd=initrd console=ttyS0 quiet nokaslr mitigations=off clearcpuid=xsaves,xsavec" >disc/isolinux.cfg
genisoimage -quiet -o disc.iso -b isolinux.bin -no-emul-boot -boot-load-size 4 -boot-info-table disc

cat >bochsrc <<RC
megs: 1024
cpu: model=corei7_skylake_x, ips=200000000
display_library: term
ata0-master: type=cdrom, path=disc.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=serial
speaker: enabled=0
sound: driver=dummy
log: /dev/null
panic: action=fatal
RC
echo continue >commands
TERM=xterm timeout 30m script -qc "bochs -q -f bochsrc -rc commands" screen </dev/null >/dev/null || true

grep -av '=== RUN' serial || cat screen
grep -aq -- '--- PASS: .*/avx512' serial && ! grep -aq '^FAIL' serial && grep -aq '^DONE' serial
