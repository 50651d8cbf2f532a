/* The rows that time whole frames. Each is a batch_function. */
#pragma once

double frame_of_draws(unsigned int thread);
double frame_of_bindless_draws(unsigned int thread);
double frame_of_dispatches(unsigned int thread);
double frame_of_uploads(unsigned int thread);

/* Gives how much the resident memory grew, after the first frames. */
double frames_of_new_resources(unsigned int thread);
