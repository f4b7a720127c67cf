scripts/pi.sh
