// A stand-in for NVML with one card. It lacks most functions, and one of its readings fails.
#include <string.h>

enum { SUCCESS = 0, NOT_SUPPORTED = 3, NOT_FOUND = 6 };

extern "C" {
int nvmlInit_v2(void) { return SUCCESS; }

int nvmlDeviceGetHandleByUUID(const char* uuid, void** device) {
  static int card;
  *device = &card;
  return strcmp(uuid, "GPU-known") == 0 ? SUCCESS : NOT_FOUND;
}

int nvmlDeviceGetUtilizationRates(void* device, unsigned* rates) {
  rates[0] = 42, rates[1] = 7;
  return SUCCESS;
}

int nvmlDeviceGetMemoryInfo(void* device, void* memory) { return NOT_SUPPORTED; }
}
