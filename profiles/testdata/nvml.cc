// A stand-in for NVML with one card. It lacks most functions, and one of its readings fails.
#include <string.h>

enum { SUCCESS = 0, NOT_SUPPORTED = 3, NOT_FOUND = 6, INSUFFICIENT_SIZE = 7 };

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

// Three processes, whose ids are the host's, and a card that is idle and too hot.
int nvmlDeviceGetComputeRunningProcesses_v3(void* device, unsigned* count, void* processes) {
  if (*count < 3) return INSUFFICIENT_SIZE;
  *count = 3;
  return SUCCESS;
}

int nvmlDeviceGetCurrentClocksEventReasons(void* device, unsigned long long* reasons) {
  *reasons = 0x21;
  return SUCCESS;
}

int nvmlDeviceGetMemoryInfo(void* device, void* memory) { return NOT_SUPPORTED; }
}
